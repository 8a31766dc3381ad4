// The groups of flags that several commands share. Each declares itself when it is made.
#pragma once

#include "harness/checks/check_lines.hpp"
#include "harness/cli/flags.hpp"
#include "harness/live/clients.hpp"
#include "harness/odds/chosen_tables.hpp"
#include "harness/process/shard.hpp"
#include "harness/remote/games.hpp"
#include "recorder/io/output_file.hpp"
#include "recorder/live/address.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

// --exec, --listen and --timeout, and --jobs where there is parallel work.
class GamesOptions {
 public:
  GamesOptions(Flags& flags, const Kits& kits, bool parallel = false,
               const std::string& listen_flag = "--listen");

  void cover(std::string further);
  Games& games();  // Once the flags are parsed.

 private:
  Kits kits_;
  Launch launch_;
  WorkerOptions workers_;
  std::optional<double> start_timeout_s_;
  std::optional<Games> games_;
};

// For a command that plays one log: LOG and --game too.
class LogOptions : public GamesOptions {
 public:
  LogOptions(Flags& flags, const Kits& kits);

  void check_game(const LogReader& log) const;
  LoadedGame game_of(const LogReader& log);

  std::string path;

 private:
  std::string game_;
};

void declare_jobs(Flags& flags, WorkerOptions& workers);
void declare_shard(Flags& flags, Shard& shard);
void declare_economy(Flags& flags, std::optional<std::string>& path);
void declare_known(Flags& flags, std::string& folder);
// Empty if none was given, and the usual one is not there.
std::string known_or_default(const std::string& folder);
void declare_json(Flags& flags, bool& json);
void declare_junit(Flags& flags, std::string& path);
void declare_where(Flags& flags, std::vector<std::string>& conditions);

// --game and --data.
void declare_pack(Flags& flags, RunChoice& choice);
// Of the pack in `folder`, which `cairn check` would list.
void mention_warnings(const Kit& kit, const Files& pack, const std::string& folder);
void declare_seed(Flags& flags, std::optional<Seed>& seed, const std::string& name = "--seed",
                  const std::string& help = "");
// The seed that was given, or else a random one, which is told at once.
Seed given_or_random(const std::optional<Seed>& seed, int bits);

// --set, and the flags that the games' formats add for keys of the setup.
class SetupOptions {
 public:
  SetupOptions(Flags& flags, const Kits& kits);

  Value setup() const;
  bool has_assignments() const { return !assignments_.empty(); }

 private:
  std::map<std::string, std::string> by_flag_;
  std::vector<std::string> assignments_;
};

void declare_check_list(Flags& flags, bool& lists_all);
void declare_own_checks(Flags& flags, bool& left_out);

// --require and --checks.
class RequireOptions {
 public:
  RequireOptions(Flags& flags, Command command);

  Required read(const Kits& kits) const { return read_required(lists_, command_, kits); }

  bool lists_all = false;

 private:
  Command command_;
  std::vector<std::string> lists_;
};

// -o and --force.
struct OutputOptions {
  OutputOptions(Flags& flags, const std::string& what, bool required = true);

  Overwrite overwrite() const { return force ? Overwrite::yes : Overwrite::no; }

  std::string path;
  bool force = false;
};

class TokenOptions {
 public:
  explicit TokenOptions(Flags& flags);

  std::string token() const { return read_token(file_); }

 private:
  std::string file_;
};

// --connect, --views and the token.
struct ClientOptions : TokenOptions {
  explicit ClientOptions(Flags& flags);

  ClientSetup setup() const;

  Address address;
  std::string views;
};

// A pack's tables, and the conditions to roll them under.
class TablesOptions {
 public:
  TablesOptions(Flags& flags, const Kits& kits);

  // These are for after parsing.
  ChosenTables load();
  bool level_given() const { return level_.has_value(); }

 private:
  GamesOptions games_;
  RunChoice choice_;
  SetupOptions setup_;
  std::optional<int> level_;
  int boost_ = 1;
};

}  // namespace cairn
