#include "harness/cli/options.hpp"

#include <sched.h>

#include <filesystem>

#include "harness/cli/terminal.hpp"
#include "harness/coverage/linked.hpp"
#include "harness/run/where.hpp"
#include "recorder/io/files.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr int most_jobs = 256;

}  // namespace

GamesOptions::GamesOptions(Flags& flags, const Kits& kits, bool parallel,
                           const std::string& listen_flag)
    : kits_(kits) {
  flags.text("--exec", "'COMMAND'", "The game is this child process", launch_.command);
  flags.one(listen_flag, "HOST:PORT", "The game connects here, whoever starts it",
            [this, listen_flag](const std::string& text) {
              launch_.address = parse_address(text, listen_flag);
            });
  flags.real("--timeout", "SECONDS", "A sim that takes longer for one tick hangs (default 5)",
             workers_.timeout_s, 0.01);
  flags.real("--start-timeout", "SECONDS",
             "The same for starting its process or a run (default: ten times that)",
             start_timeout_s_, 0.01);
  if (parallel) declare_jobs(flags, workers_);
}

void GamesOptions::cover(std::string further) {
  launch_.cover = std::move(further);
  if (!launch_.is_given()) std::ranges::for_each(kits_, offer_linked_coverage);
}

Games& GamesOptions::games() {
  if (games_) return *games_;
  workers_.start_timeout_s = start_timeout_s_.value_or(10 * workers_.timeout_s);
  if (const std::optional<Address>& address = launch_.address) {
    if (!is_loopback(*address) && read_token("").empty())
      fail("listening beyond loopback, on {}, needs a token: set CAIRN_TOKEN, for the game too",
           to_text(*address));
    if (listen_on(*address).get() < 0) fail_system(to_text(*address), "listen");
  }
  if (launch_.address && launch_.command.empty()) {
    workers_.jobs = 1;
    launch_.relay = std::make_shared<Relay>(*launch_.address, workers_, [](const Address& own) {
      message(fmt::format("listening on {0}: start the game with CAIRN_ADDRESS={0}", to_text(own)));
    });
  }
  return games_.emplace(kits_, launch_, workers_);
}

LogOptions::LogOptions(Flags& flags, const Kits& kits) : GamesOptions(flags, kits) {
  flags.text("LOG", "", "The log", path);
  flags.require("LOG");
  flags.text("--game", "NAME", "Refuse a log of any other game", game_);
}

void LogOptions::check_game(const LogReader& log) const {
  const std::string& game = log.header().info.game;
  if (!game_.empty() && game_ != game)
    fail("{}: it is a log of {}, not of {}", log.name(), quote(game), quote(game_));
}

LoadedGame LogOptions::game_of(const LogReader& log) {
  check_game(log);
  return games().game_of(log.header(), log.name());
}

void declare_jobs(Flags& flags, WorkerOptions& workers) {
  workers.jobs = std::min(usable_cores(), most_jobs);
  flags.whole("--jobs", "Worker processes (default: one for each core)", workers.jobs, 1,
              most_jobs);
}

void declare_shard(Flags& flags, Shard& shard) {
  flags.one("--shard", "I/N", "Do only this share of the work, I from 0; see `merge`",
            [&](const std::string& text) { shard = parse_shard(text); });
}

void declare_known(Flags& flags, std::string& folder) {
  flags.text("--known", "DIR",
             "Do not fail for the causes of these findings (default known, if it exists)", folder);
}

std::string known_or_default(const std::string& folder) {
  std::error_code ignored;
  return folder.empty() && std::filesystem::is_directory("known", ignored) ? "known" : folder;
}

void declare_json(Flags& flags, bool& json) { flags.flag("--json", json, "Print JSON"); }

void declare_junit(Flags& flags, std::string& path) {
  flags.one("--junit", "FILE", "Also write JUnit XML", [&path](const std::string& text) {
    if (lowercase(text).ends_with(".cairn"))
      fail("--junit {}: that names a log; give the XML file to write", quote(text));
    path = text;
  });
}

void declare_where(Flags& flags, std::vector<std::string>& conditions) {
  flags.many("--where", "KEY=VALUE", "A field of the event or its item; may be repeated",
             conditions);
}

void declare_pack(Flags& flags, RunChoice& choice) {
  flags.text("--game", "NAME", "Which game (default: the first, as --version lists them)",
             choice.game);
  flags.text("--data", "DIR", "Use this pack instead of the game's own", choice.data);
}

void mention_warnings(const Kit& kit, const Files& pack, const std::string& folder) {
  if (folder.empty()) return;
  const std::vector<Problem> warnings = check_pack(kit, pack, folder).warnings();
  if (warnings.empty()) return;
  message(fmt::format("warning: {} (`cairn check` lists {})", to_text(warnings.front()),
                      counted(std::ssize(warnings), "warning")));
}

void declare_seed(Flags& flags, std::optional<Seed>& seed, const std::string& name,
                  const std::string& help) {
  flags.one(name, "SEED",
            help.empty() ? "Decimal, 0x hex or negative (default: chosen and printed)" : help,
            [&seed, name](const std::string& text) {
              seed = parse_seed(text, name);
              if (looks_rounded(text))
                message(
                    fmt::format("warning: the seed {} looks rounded, as JavaScript rounds numbers "
                                "above 2^53; log seeds as strings",
                                text));
            });
}

Seed given_or_random(const std::optional<Seed>& seed, int bits) {
  if (seed && !seed_fits(*seed, bits))
    fail("seed {} is too large: this game's seeds have {} bits", *seed, bits);
  if (seed) return *seed;
  const Seed chosen = random_seed(bits);
  message(fmt::format("seed {}", chosen));
  return chosen;
}

SetupOptions::SetupOptions(Flags& flags, const Kits& kits) {
  for (const Kit& kit : kits) {
    for (const SetupFlag& flag : format_of(kit).flags) {
      if (!by_flag_.contains(flag.key))
        flags.text("--" + flag.key, flag.values, flag.help, by_flag_[flag.key]);
    }
  }
  flags.many("--set", "KEY=VALUE", "A value of the setup; may be repeated", assignments_);
}

Value SetupOptions::setup() const {
  Value setup = parse_setup(assignments_);
  for (const auto& [key, value] : by_flag_) {
    if (!value.empty()) setup.set(key, value);
  }
  return setup;
}

void declare_check_list(Flags& flags, bool& lists_all) {
  flags.flag("--checks", lists_all, "List every check, and how much it judged");
}

void declare_economy(Flags& flags, std::optional<std::string>& path) {
  flags.one("--economy", "FILE", "Take the flows in this file of `cairn economy` as the ledger",
            [&path](const std::string& given) {
              if (given.empty()) fail("--economy needs a file");
              path = given;
            });
}

void declare_own_checks(Flags& flags, bool& left_out) {
  flags.flag("--no-own-checks", left_out,
             "Leave out the game's own invariants, but not cairn's of its goods");
}

RequireOptions::RequireOptions(Flags& flags, Command command) : command_(command) {
  flags.many("--require", "CHECK,CHECK", "Exit with 2 if one of these checks must be skipped",
             lists_);
  declare_check_list(flags, lists_all);
}

OutputOptions::OutputOptions(Flags& flags, const std::string& what, bool required) {
  flags.text("-o,--output", what, "The file to write", path);
  flags.flag("--force", force, "Overwrite it if it exists");
  if (required) flags.require("-o");
}

TokenOptions::TokenOptions(Flags& flags) {
  flags.text("--token-file", "FILE", "Holds the join token (default: $CAIRN_TOKEN)", file_);
}

ClientOptions::ClientOptions(Flags& flags) : TokenOptions(flags) {
  flags.one("--connect", "HOST:PORT", "The server",
            [this](const std::string& text) { address = parse_address(text, "--connect"); });
  flags.require("--connect");
  flags.text("--views", "DIR", "Record what was seen there, for `parity`", views);
}

ClientSetup ClientOptions::setup() const {
  if (!views.empty()) make_folder(views);
  return {address, token(), views};
}

TablesOptions::TablesOptions(Flags& flags, const Kits& kits)
    : games_(flags, kits), setup_(flags, kits) {
  declare_pack(flags, choice_);
  flags.whole("--level", "The source's level (default 1)", level_, 1, limits::pack_number);
  flags.whole("--boost", "The source's rarity boost (default 1)", boost_, 1, limits::pack_number);
}

ChosenTables TablesOptions::load() {
  ChosenTables chosen =
      choose_tables(games_.games(), choice_, {level_.value_or(1), boost_, setup_.setup()});
  if (games_.games().launch().is_given())
    message("cairn: the pack is the game's, but it is cairn's roller that draws from it");
  mention_warnings(chosen.kit, chosen.pack, choice_.data);
  return chosen;
}

}  // namespace cairn
