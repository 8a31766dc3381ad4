// Faults as actions, and the stage that deals them at random.
#pragma once

#include "harness/explore/stages/stages.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {

Action fault_action(const GameInfo& info, FaultVerb verb, std::int64_t number = 0,
                    bool after = false);
void release_all(Executor& executor);
// Unless the game cannot.
void restart(Executor& executor);

// Random play from where the run is. Each run draws its own rates of faults.
void play_with_faults(const Context& context);

}  // namespace cairn::explore
