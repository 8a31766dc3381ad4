// A linked game's planner, for the requests `world` and `plan`.
#pragma once

#include "harness/run/loaded_game.hpp"

namespace cairn {

World plan_world(const LoadedGame& game, Seed random);

// The actions of each tick that the planner plays in a run of its own with this start.
std::vector<std::vector<Action>> plan_run(const LoadedGame& game, const Start& start, Seed random);

}  // namespace cairn
