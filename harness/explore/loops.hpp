// Goes round the loops of exchanges that look as if they gain, so that `no_gain_loop` can judge
// them.
#pragma once

#include "harness/explore/expedition.hpp"

namespace cairn {

// How a run made one of a loop's exchanges.
struct Recipe {
  std::vector<Action> lead_up;  // What its player did just before.
  Action action;
  std::vector<std::string> spent;  // Likenesses.
  std::int64_t times = 0;          // In a round.
};

// Empty unless the exchanges that this run has made can be mixed to gain.
std::vector<Recipe> find_loop(const Expedition& expedition, const std::set<std::string>& known_luck,
                              FuzzRandom& random);
// False if it got stuck before it had been round twice.
bool go_round(Expedition& expedition, const std::vector<Recipe>& loop);

}  // namespace cairn
