// The groups of flags that several commands share. Each declares itself when it is made.
#pragma once

#include "harness/cli/flags.hpp"
#include "harness/odds/loot_tables.hpp"
#include "harness/replay/record.hpp"
#include "harness/work/shard.hpp"
#include "recorder/io/output_file.hpp"
#include "recorder/live/address.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

// --exec and --timeout, and --jobs where there is parallel work.
class GamesOptions {
 public:
  GamesOptions(Flags& flags, const Kits& kits, bool parallel = false);

  Games& games();  // Once the flags are parsed.
  const std::string& command() const { return command_; }

 private:
  const Kits& kits_;
  std::string command_;
  Crew crew_;
  std::optional<Games> games_;
};

// For a command that plays one log: LOG and --game too.
class LogOptions : public GamesOptions {
 public:
  LogOptions(Flags& flags, const Kits& kits);

  void check_game(const LogReader& log) const;
  Subject subject_of(const LogReader& log);

  std::string path;

 private:
  std::string game_;
};

void declare_jobs(Flags& flags, Crew& crew);
void declare_shard(Flags& flags, Shard& shard);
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

// --dialect and --set.
class SetupOptions {
 public:
  explicit SetupOptions(Flags& flags);

  Value setup() const;
  bool has_assignments() const { return !assignments_.empty(); }

 private:
  std::string dialect_;
  std::vector<std::string> assignments_;
};

// -o and --force.
struct OutputOptions {
  OutputOptions(Flags& flags, const std::string& what, bool required = true);

  Overwrite overwrite() const { return force ? Overwrite::yes : Overwrite::no; }

  std::string path;
  bool force = false;
};

// --token-file, or else CAIRN_TOKEN. A token on the command line would show in `ps`.
class TokenOptions {
 public:
  explicit TokenOptions(Flags& flags);

  std::string token() const;

 private:
  std::string file_;
};

// --connect, --views and the token.
struct ClientOptions : TokenOptions {
  explicit ClientOptions(Flags& flags);

  Address address;
  std::string views;
};

// A pack's tables, and the conditions to roll them under.
class TablesOptions {
 public:
  TablesOptions(Flags& flags, const Kits& kits);

  // The rest is for after parsing.
  const Kit& kit() const;
  std::unique_ptr<LootTables> load();
  Conditions conditions() const;
  bool level_given() const { return level_.has_value(); }
  // The game, pack, dialect and conditions, as members for JSON and as words.
  Value origin() const;
  std::string origin_text() const;

 private:
  const Kits& kits_;
  RunChoice choice_;
  SetupOptions setup_;
  std::optional<int> level_;
  int boost_ = 1;
  std::string fingerprint_;
};

}  // namespace cairn
