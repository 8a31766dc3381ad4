#include "harness/cli/options.hpp"

#include <sched.h>

#include "harness/cli/terminal.hpp"
#include "harness/extras.hpp"
#include "harness/replay/where.hpp"
#include "recorder/io/files.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr int most_jobs = 256;
constexpr std::size_t most_token_bytes = 1'024;

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? std::min(CPU_COUNT(&cores), most_jobs)
                                                          : 1;
}

}  // namespace

GamesOptions::GamesOptions(Flags& flags, const Kits& kits, bool parallel) : kits_(kits) {
  flags.text("--exec", "'COMMAND'", "The game is this child process", command_);
  flags.real("--timeout", "SECONDS", "A sim that takes longer for one tick hangs (default 5)",
             crew_.timeout_s, 0.01);
  if (parallel) declare_jobs(flags, crew_);
}

Games& GamesOptions::games() { return games_ ? *games_ : games_.emplace(kits_, command_, crew_); }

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

Subject LogOptions::subject_of(const LogReader& log) {
  check_game(log);
  return games().subject_of(log.header(), log.name());
}

void declare_jobs(Flags& flags, Crew& crew) {
  crew.jobs = usable_cores();
  flags.whole("--jobs", "Worker processes (default: one for each core)", crew.jobs, 1, most_jobs);
}

void declare_shard(Flags& flags, Shard& shard) {
  flags.one("--shard", "I/N", "Do only this share of the work, I from 0; see `merge`",
            [&](const std::string& text) { shard = parse_shard(text); });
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

SetupOptions::SetupOptions(Flags& flags) {
  flags.text("--dialect", "design|go", "How the cave rolls loot (default design)", dialect_);
  flags.many("--set", "KEY=VALUE", "A value of the setup; may be repeated", assignments_);
}

Value SetupOptions::setup() const {
  Value setup = Object{};
  for (const std::string& assignment : assignments_) {
    if (!is_utf8(assignment)) fail("--set: the value is not UTF-8 text");
    const auto [key, text] = split_assignment(assignment, "--set");
    Problems not_json;
    setup.set(key, parse_json(text, "", not_json).value_or(text));
  }
  if (!dialect_.empty()) setup.set("dialect", dialect_);
  return setup;
}

OutputOptions::OutputOptions(Flags& flags, const std::string& what, bool required) {
  flags.text("-o,--output", what, "The file to write", path);
  flags.flag("--force", force, "Overwrite it if it exists");
  if (required) flags.require("-o");
}

TokenOptions::TokenOptions(Flags& flags) {
  flags.text("--token-file", "FILE", "Holds the join token (default: $CAIRN_TOKEN)", file_);
}

std::string TokenOptions::token() const {
  const char* const from_environment = std::getenv("CAIRN_TOKEN");
  if (file_.empty()) return from_environment != nullptr ? from_environment : "";
  std::string token(trim(without_bom(read_text_file(file_, most_token_bytes))));
  if (token.empty()) fail("{}: the token is empty", file_);
  return token;
}

ClientOptions::ClientOptions(Flags& flags) : TokenOptions(flags) {
  flags.one("--connect", "HOST:PORT", "The server",
            [this](const std::string& text) { address = parse_address(text, "--connect"); });
  flags.require("--connect");
  flags.text("--views", "DIR", "Record what was seen there, for `parity`", views);
}

TablesOptions::TablesOptions(Flags& flags, const Kits& kits) : kits_(kits), setup_(flags) {
  declare_pack(flags, choice_);
  flags.whole("--level", "The source's level (default 1)", level_, 1, limits::pack_number);
  flags.whole("--boost", "The source's rarity boost (default 1)", boost_, 1, limits::pack_number);
}

const Kit& TablesOptions::kit() const { return Games(kits_).kit(choice_.game); }

std::unique_ptr<LootTables> TablesOptions::load() {
  const Files pack =
      choice_.data.empty() ? kit().pack : read_pack_folder(choice_.data, kit().pack_files);
  fingerprint_ = fingerprint(pack);
  auto tables = load_tables(kit(), pack, choice_.data);
  tables->roller({}, conditions());  // Refuses unsound conditions before any work is done.
  mention_warnings(kit(), pack, choice_.data);
  return tables;
}

Conditions TablesOptions::conditions() const {
  return {level_.value_or(1), boost_, with_defaults(kit(), setup_.setup())};
}

Value TablesOptions::origin() const {
  const Conditions given = conditions();
  return Object{{"game", kit().name},   {"pack", fingerprint_}, {"dialect", given.setup["dialect"]},
                {"setup", given.setup}, {"level", given.level}, {"boost", given.boost}};
}

std::string TablesOptions::origin_text() const {
  const Conditions given = conditions();
  std::string text = fmt::format("{}, pack {}, level {}, boost {}", kit().name, fingerprint_,
                                 given.level, given.boost);
  for (const Member& member : given.setup.members())
    text += fmt::format(", {}={}", member.key, to_text(member.value));
  return text;
}

}  // namespace cairn
