// Follows up each new price with every known exchange, and goes round the loops of exchanges that
// look as if they gain, so that `no_gain_loop` can judge them.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

// The run has just paid that price. It makes every known exchange in turn, so that a loop shows.
void barter(const Context& context, Feature price);

class Trader {
 public:
  // How a run made one of a loop's exchanges.
  struct Recipe {
    std::vector<Action> lead_up;  // What its player did just before.
    Action action;
    std::vector<std::string> spent;  // Likenesses.
    std::int64_t times = 0;          // In a round.
  };

  // It calls `begin` before it plays on. If it tries a loop, it stops the executor, so that the run
  // is judged as it is.
  void follow_up(const Context& context, const std::function<void()>& begin);

 private:
  std::vector<Recipe> loop_;
  int tries_left_ = 0;
};

}  // namespace cairn::explore
