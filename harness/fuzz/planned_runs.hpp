// The runs of a campaign. Each follows from the campaign's seed and its own number, and from
// nothing else, so any worker on any machine can play any of them.
#pragma once

#include "harness/fuzz/plan.hpp"
#include "harness/fuzz/reduce.hpp"
#include "harness/fuzz/trial.hpp"

namespace cairn {

// The runs of a batch share a world and a process, and its first gets the determinism checks.
constexpr std::int64_t runs_per_batch = 16;

struct PlannedRuns {
  const Subject& subject;
  const Planner& planner;
  Seed seed = 0;
  Value setup = Object{};  // Overrides what the planner chooses.
  bool make_worlds = true;

  Plan plan(std::int64_t run) const;
  std::optional<WorldPlan> world(std::int64_t run) const;
  Subject subject_in(const std::optional<WorldPlan>& world) const;
  // Both arguments must outlive the trial.
  Trial trial(const Plan& plan, const Subject& in_world, bool deep) const;

  // Fewer intents and a plainer world that fail in the same way; nothing if the plan does not.
  std::optional<Case> shrink_plan(Plan plan, const Case& found, const Crew& crew,
                                  const Deadline& deadline) const;
};

}  // namespace cairn
