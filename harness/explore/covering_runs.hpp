// Chooses the runs that the determinism checks play again: between them they show all that was
// seen, and first what has been checked least.
#pragma once

#include "harness/explore/executor.hpp"

namespace cairn::explore {

class CoveringRuns {
 public:
  struct Run {
    StartPoint start;
    Script script;  // With its rejected actions.
  };

  explicit CoveringRuns(Rates& rates) : rates_(rates) {}

  // Takes what the observer has been shown since the last call.
  void hear(Executor& executor);
  // Of so many ticks in all. What is left goes to the run with the most actions, for faults that
  // come by chance or build up.
  std::vector<Run> choose(Tick most_ticks);

 private:
  struct Showing {
    std::shared_ptr<const Run> run;
    Tick ticks = 0;
    std::size_t order = 0;  // Of the run.
  };

  Rates& rates_;
  std::map<Feature, Showing> shortest_;
  std::size_t runs_ = 0;
  std::optional<Run> busiest_;
  std::optional<Run> first_rejection_;  // Without one, a check would have nothing to judge.
};

}  // namespace cairn::explore
