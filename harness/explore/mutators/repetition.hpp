// One action again and again. Where it stops, it waits out a cooldown, takes other values, or is
// kept going by its upkeep, as a miner empties a bag or a seller buys more.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

class Repetition {
 public:
  Repetition(const Context& context, Action action)
      : context_(context), executor_(context.executor), action_(std::move(action)) {}

  // It gives the times that went well.
  int keep_on(int most);
  // If the action goes well after these, they are its upkeep from then on.
  bool try_upkeep(std::vector<Action> actions);
  // The same for one that has just been played.
  bool take_as_upkeep(Action played);
  const std::vector<Action>& upkeep() const { return upkeep_; }

 private:
  bool goes_well(std::vector<Action> tries);
  bool waits_it_out();
  bool play_one_like(Action& action);

  const Context& context_;
  Executor& executor_;
  Action action_;
  std::vector<Action> upkeep_;
};

}  // namespace cairn::explore
