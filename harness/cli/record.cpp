#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/replay/describe.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

void announce(const std::string& path, const Header& header, Tick ticks, bool json) {
  const std::string pack = fingerprint(header.pack);
  const std::string text =
      fmt::format("{}: recorded {} ({})", path, counted(ticks, "tick"),
                  describe_origin(header.info.game, header.seed, pack, header.setup));
  if (path == "-") return message(text);
  if (!json) return print_line(text);
  print_json(Object{{"file", path},
                    {"game", header.info.game},
                    {"seed", to_value(header.seed)},
                    {"pack", pack},
                    {"dialect", header.setup["dialect"]},
                    {"setup", header.setup},
                    {"ticks", ticks}});
}

void record_bots(Recording& recording, Actor& bots, std::optional<Tick> ticks) {
  constexpr Tick long_run = 100'000;
  record_actor(recording, bots, ticks.value_or(long_run));
  if (ticks || recording.driver().ticks() < long_run) return;
  message(fmt::format(
      "the run is still going after {} ticks; if it has no end, set one with --ticks", long_run));
  record_actor(recording, bots, ticks);
}

}  // namespace

Exit record(Flags& flags, const Kits& kits) {
  RunChoice choice;
  std::string script_path;
  int bots = 1;
  std::optional<Tick> ticks;
  bool json = false;
  OutputOptions output(flags, "LOG");
  declare_seed(flags, choice.seed);
  flags.whole("--bots", "How many bots play (default 1)", bots, 1, 1'000);
  flags.text("--script", "FILE", "Play the actions of this text form instead", script_path);
  flags.exclude("--script", {"--bots"});
  flags.whole("--ticks", "Stop after this many ticks", ticks, 0, limits::ticks_per_log);
  declare_pack(flags, choice);
  SetupOptions setup(flags);
  GamesOptions options(flags, kits);
  declare_json(flags, json);
  flags.parse();
  choice.setup = setup.setup();

  Games& games = options.games();
  std::optional<ScriptFile> script;
  if (!script_path.empty()) script.emplace(script_path, games, choice);
  const Subject subject =
      script ? script->subject() : load_subject(games.kit(choice.game), choice.data);
  if (!script && !subject.kit().bots)
    fail("the game {} has no bots and suggests no actions; use --script",
         quote(subject.kit().name));
  mention_warnings(subject.kit(), subject.pack(), choice.data);
  OutputFile file(output.path, output.overwrite());
  const Seed seed =
      given_or_random(script ? script->seed() : choice.seed, subject.info().seed_bits);
  const Header header = script ? script->header(seed) : new_header(subject, seed, choice.setup);
  return supervised(games.crew(), [&] {
    const ByteSink sink = [&](std::string_view frame) { file.write(frame); };
    Recording recording =
        script ? script->start(header, sink) : Recording(subject.game(), header, sink);
    script ? script->play(recording, ticks)
           : record_bots(recording, *subject.kit().bots(seed, bots), ticks);
    recording.finish();
    file.commit();
    announce(output.path, header, recording.driver().ticks(), json);
    return Exit::ok;
  });
}

}  // namespace cairn::cli
