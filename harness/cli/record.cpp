#include "harness/replay/record.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/report/describe.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

void announce(const std::string& path, const Kit& kit, const Header& header, Tick ticks,
              bool json) {
  const std::string pack = fingerprint(header.pack);
  const std::string text =
      fmt::format("{}: recorded {} ({})", path, counted(ticks, "tick"),
                  describe_origin(header.info.game, header.seed, pack, header.setup));
  if (path == "-") return message(text);
  if (!json) return print_line(text);
  Value report = Object{
      {"file", path}, {"game", header.info.game}, {"seed", to_value(header.seed)}, {"pack", pack}};
  report.set_all(setup_members(kit, header.setup));
  report.set("ticks", ticks);
  print_json(report);
}

void record_bots(Session& session, Actor& bots, std::optional<Tick> ticks) {
  constexpr Tick long_run = 100'000;
  session.play(bots, ticks.value_or(long_run));
  if (ticks || session.ticks() < long_run) return;
  message(fmt::format(
      "the run is still going after {} ticks; if it has no end, set one with --ticks", long_run));
  session.play(bots, limits::ticks_per_log);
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
  SetupOptions setup(flags, kits);
  GamesOptions options(flags, kits);
  declare_json(flags, json);
  flags.parse();
  choice.setup = setup.setup();

  Games& games = options.games();
  std::optional<ScriptFile> script;
  if (!script_path.empty()) script.emplace(script_path, games, choice, ticks);
  const LoadedGame game = script ? script->game() : load_game(games.kit(choice.game), choice.data);
  if (!script && !game.kit().bots && !ticks)
    fail(
        "the game {} has no bots and suggests no actions; use --script, or --ticks for a run in "
        "which nobody acts",
        quote(game.kit().name));
  mention_warnings(game.kit(), game.pack(), choice.data);
  std::optional<OutputFile> file(std::in_place, output.path, output.overwrite());
  const Seed seed = given_or_random(script ? script->seed() : choice.seed, game.info().seed_bits);
  const Header header = script ? script->header(seed) : new_header(game, seed, choice.setup);
  const auto record_until = [&](std::optional<Tick> fatal_tick) {
    const ByteSink sink = [&](std::string_view frame) { file->write(frame); };
    RecordedSession recording =
        script ? script->start(header, sink) : RecordedSession(game, header, sink);
    const Script idle{{}, ticks.value_or(0)};
    const std::unique_ptr<Actor> players =
        game.kit().bots && !script ? game.bots(seed, bots) : std::make_unique<ScriptActor>(idle);
    if (fatal_tick) {
      recording.play_to_crash(script ? *script : *players, *fatal_tick);
    } else {
      script ? recording.play(*script) : record_bots(recording, *players, ticks);
      recording.finish();
    }
    file->commit();
    return recording.ticks();
  };
  const auto record_the_crash = [&](const WorkerFailure& failure) {
    if (output.path == "-" || (script && !can_reread(script_path))) return;
    if (script) script.emplace(script_path, games, choice, ticks);
    file.emplace(output.path, output.overwrite());
    if (const JobResult job = run_job(
            games.workers(), [&](const SendMessage& /*send*/) { record_until(failure.tick); });
        !job.error && !job.failure)
      message(fmt::format("{}: recorded up to that tick, whose actions it ends with", output.path));
  };
  return supervised(
      games.workers(),
      [&] {
        announce(output.path, game.kit(), header, record_until(std::nullopt), json);
        return Exit::ok;
      },
      record_the_crash);
}

}  // namespace cairn::cli
