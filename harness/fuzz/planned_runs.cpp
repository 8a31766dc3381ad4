#include "harness/fuzz/planned_runs.hpp"

#include "harness/fuzz/shrink.hpp"

#include "recorder/log/seed.hpp"

namespace cairn {
namespace {

constexpr std::int64_t batches_per_own_pack = 8;

}  // namespace

Plan PlannedRuns::plan(std::int64_t run) const {
  return generate_plan(planner, subject.info(), derive_seed(seed, static_cast<std::uint64_t>(run)));
}

std::optional<WorldPlan> PlannedRuns::world(std::int64_t run) const {
  const std::int64_t batch = run / runs_per_batch;
  if (!make_worlds || planner.knob_limits().empty() || (batch + 1) % batches_per_own_pack == 0)
    return std::nullopt;
  return generate_world(planner, derive_seed(~seed, static_cast<std::uint64_t>(batch)));
}

Subject PlannedRuns::subject_in(const std::optional<WorldPlan>& world) const {
  return world ? Subject(subject.kit(), planner.make_pack(*world), "a generated pack") : subject;
}

Trial PlannedRuns::trial(const Plan& plan, const Subject& in_world, bool deep) const {
  Start start{plan.seed, planner.make_setup(in_world, plan.seed), in_world.info().rules};
  start.setup.set_all(setup);
  return {in_world, start,
          [this, &plan](Performance& performance) { planner.perform(plan, performance); }, deep};
}

std::optional<Case> PlannedRuns::shrink_plan(Plan plan, const Case& found, const Crew& crew,
                                             const Deadline& deadline) const {
  const auto attempt = [&](const Plan& candidate, const auto& how) {
    const Subject in_world = subject_in(candidate.world);
    Trial tried = trial(candidate, in_world, found.deep);
    tried.sought = found.failure.property;
    return how(tried);
  };
  const auto try_plan = [&](const Plan& simpler) {
    const auto failure = attempt(simpler, [&](const Trial& tried) {
      return try_in_worker(tried, crew_for_shrinking(crew, found.failure));
    });
    const bool same = failure && same_failure(*failure, found.failure);
    if (same) plan = simpler;
    return same;
  };
  for (int round = 0; round < 2; ++round) {
    remove_chunks([&] { return std::ssize(plan.intents); }, 1, deadline,
                  [&](std::int64_t begin, std::int64_t end) {
                    try_plan({plan.world, plan.seed, without(plan.intents, begin, end)});
                  });
    for (std::size_t knob = 0; plan.world && knob < plan.world->knobs.size(); ++knob) {
      Plan plainer = plan;
      std::uint32_t& value = plainer.world->knobs[knob];
      for (value = 0; value < plan.world->knobs[knob] && !deadline.passed() && !try_plan(plainer);)
        ++value;
    }
  }
  auto shrunk = attempt(plan, [&](const Trial& tried) { return capture(tried, crew); });
  return shrunk && same_failure(shrunk->failure, found.failure) ? shrunk : std::nullopt;
}

}  // namespace cairn
