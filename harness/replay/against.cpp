#include <fmt/format.h>

#include "harness/checks/test_run.hpp"
#include "harness/compare/draws.hpp"
#include "harness/replay/playback.hpp"
#include "harness/replay/verify.hpp"
#include "harness/report/describe.hpp"

namespace cairn {
namespace {

TestResult play_beside(OtherBuild& other, const LoadedGame& game, const TestCase& test) {
  const Goal goal{.invariants = Invariants::none, .against = &other};
  TestRun run(game, test.start, goal, /*aside=*/true);
  run.follow(test.script, 0, test.script.ticks);
  TestResult result = run.finish();
  return result.failure && other.gives_up_on_state(*result.failure, result.cause)
             ? play_beside(other, game, test)
             : result;
}

List draws_at(Tick tick, const Kit& kit, TestCase test) {
  const LoadedGame game(kit, test.pack);
  test.start.trace = true;
  Session session(game.rules(), test.start, Detail::all);
  ScriptActor actor(test.script);
  session.play(actor, tick + 1);
  return traced_draws(session.driver().events());
}

}  // namespace

void compare_in_lockstep(Report& report, const LoadedGame& game, const Verification& how) {
  OtherBuild other(how.against->kit(report.game), game, how.terms);
  LogReader log(report.file);
  TestCase test = read_test_case(log, game);
  const auto one_sided = std::erase_if(
      test.script.actions, [&](const TimedAction& timed) { return !other.knows(timed.action); });
  const TestResult result = play_beside(other, game, test);
  for (const CheckResult& check : result.checks) {
    if (check.name.starts_with(against_property) || check.reason.starts_with(against_property))
      record(report.checks, check);
  }
  if (!result.failure) {
    if (result.compared.ticks == test.script.ticks)
      report.summary += "; the other build agrees with this one";
    if (one_sided > 0) std::ranges::copy(other.unlike(), std::back_inserter(report.lines));
    return;
  }
  const Violation& failure = *result.failure;
  report.lines.clear();
  report.loot_changed = failure.notes.find("other") != nullptr;
  report.conclude(Verdict::diverged, failure.tick, game.info(), failure.detail);
  explain_tick(report, game);
  report.add("cause", result.cause);
  if (result.cause != "crash") {
    const List ours = draws_at(failure.tick, game.kit(), test);
    const std::string draw =
        first_differing_draw(draws_at(failure.tick, other.kit(), other.version_of(test)), ours);
    if (!draw.empty() && (game.kit().is_child || !ours.empty())) report.add("draw", draw);
  }
  add_notes(report.lines, failure);
}

}  // namespace cairn
