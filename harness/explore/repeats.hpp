// Doing again what has been done: for the 256th item, a full bag, or a price that pays.
#pragma once

#include "harness/explore/expedition.hpp"
#include "harness/explore/repertoire.hpp"

namespace cairn {

struct Round {
  std::vector<TimedAction> actions;
  bool keeps_pace = false;
  bool renames = false;  // An id of the last few stands for one as new in each round.
};

// Four times as often each time, while it is accepted and `goes_on` after so many rounds. It learns
// which verbs are accepted again after a cooldown, and has patience with those.
void repeat_round(Expedition& expedition, Rates& rates, const Round& round,
                  const std::function<bool(int done)>& goes_on);

// By some known transfer, until the player can take no more. False if none works here.
bool fill_up(Expedition& expedition, Rates& rates, Repertoire& repertoire, FuzzRandom& random,
             std::uint32_t player);

// Every known exchange in turn with the one that the run had just made after so many ticks, so that
// a loop among them shows.
void barter(Expedition& expedition, Repertoire& repertoire, FuzzRandom& random, Tick ticks);
// The same, if the run has made one at a price that none had paid.
void barter_at_a_new_price(Expedition& expedition, Archive& archive, Repertoire& repertoire,
                           FuzzRandom& random);

}  // namespace cairn
