#include "harness/shrink/shrink.hpp"
#include "harness/shrink/shrinker.hpp"

namespace cairn {

namespace {

constexpr Tick ticks_for_a_brief_shrink = 16'000;
constexpr Tick least_brief_tries = 24;
constexpr Tick ticks_for_a_try = 16;

// A hang costs its whole timeout at every try, so the tries get a short one.
WorkerOptions for_trying(WorkerOptions workers, const Violation& failure,
                         const Deadline& deadline) {
  if (failure.property == "hang") workers.timeout_s = std::min(workers.timeout_s, 0.1);
  workers.deadline = deadline;
  return workers;
}

// What earlier tries left in a process may have made one fail, and what was slow may have passed
// for a hang.
bool take_from_a_fresh_process(const Kit& kit, Counterexample& small, const Where& where,
                               const WorkerOptions& workers) {
  const auto alone = run_test(
      scripted_test({kit, small.test.pack}, small.test.start, small.test.script, small.goal(where)),
      workers);
  if (!alone || !small.fails_like(*alone)) return false;
  small = Counterexample::of(small.test.pack, small.test.start, *alone, small.goal());
  return true;
}

}  // namespace

std::optional<Counterexample> examine(const Kit& kit, const TestCase& test, const Where& where,
                                      const WorkerOptions& workers, OtherBuild* against,
                                      std::vector<Cause> known) {
  const LoadedGame game(kit, test.pack);
  Goal goal{.where = where, .against = against, .known = std::move(known)};
  if (against != nullptr) goal.invariants = Invariants::none;
  if (where.empty() && against == nullptr) goal.deep.emplace();
  const auto result = run_test(scripted_test(game, test.start, test.script, goal), workers);
  if (!result || !result->failure) return std::nullopt;
  if (against != nullptr && against->gives_up_on_state(*result->failure, result->cause))
    return examine(kit, test, where, workers, against);
  return Counterexample::of(test.pack, test.start, *result, goal);
}

Counterexample shrink(const Kit& kit, const Counterexample& found, const Where& where,
                      const WorkerOptions& workers, const Deadline& deadline, Seeds seeds,
                      const Simplify& first) {
  const WorkerOptions hasty = for_trying(workers, found.failure, deadline);
  Counterexample small = found;
  const auto search = [&](const TryTest& try_test) {
    small = found;
    if (first) first(small, try_test);
    Shrinker(kit, small, where, seeds, try_test).run();
  };
  const auto holds_when_alone = [&] {
    return take_from_a_fresh_process(kit, small, where, workers);
  };
  if (!found.deep || needs_no_fresh_process(found.failure.property)) {
    search_in_one_worker(search, hasty);
    if (small.test.script.size() == found.test.script.size() && deadline.passed() && !found.deep)
      return found;
    if (Interruption::asked() || holds_when_alone()) return small;
  }
  search(
      [&](const Test& test) { return deadline.passed() ? std::nullopt : run_test(test, hasty); });
  // Only a thorough play names the field that differs, and it may differ only by chance.
  for (int left = found.deep ? most_plays_for_chance : 0; left > 0 && !Interruption::asked();
       --left) {
    if (holds_when_alone()) break;
  }
  return found.failure.property != "hang" || holds_when_alone() ? small : found;
}

Counterexample shrink_roughly(const Kit& kit, const Counterexample& found, const Where& where,
                              const WorkerOptions& workers) {
  Counterexample small = found;
  search_in_one_worker(
      [&](const TryTest& try_test) {
        small = found;
        Shrinker(kit, small, where, Seeds::own, try_test).remove_the_obvious();
      },
      workers);
  WorkerOptions patient = workers;
  patient.deadline.reset();
  return Interruption::asked() || take_from_a_fresh_process(kit, small, where, patient) ? small
                                                                                        : found;
}

std::optional<Counterexample> shrink_briefly(const Kit& kit, const Counterexample& found,
                                             const Where& where, const WorkerOptions& workers) {
  std::optional<Counterexample> small;
  const LoadedGame game(kit, found.test.pack);
  search_in_one_worker(
      [&](const TryTest& try_test) {
        small = found;
        const auto again =
            try_test(scripted_test(game, found.test.start, found.test.script, found.goal(where)));
        if (!again) return;
        if (!found.fails_like(*again)) return small.reset();
        small = Counterexample::of(found.test.pack, found.test.start, *again, found.goal());
        Tick left = std::clamp(least_brief_tries * found.test.script.ticks,
                               ticks_for_a_brief_shrink, 3 * ticks_for_a_brief_shrink);
        const TryTest within_the_budget = [&](const Test& test) {
          left -= small->test.script.ticks + ticks_for_a_try;
          return left > 0 ? try_test(test) : std::nullopt;
        };
        Shrinker(kit, *small, where, Seeds::own, within_the_budget).run();
      },
      workers);
  return small;
}

}  // namespace cairn
