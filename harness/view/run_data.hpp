// All that the page of one run shows. types.d.ts describes it.
#pragma once

#include "harness/replay/replay_report.hpp"
#include "harness/run/loaded_game.hpp"

namespace cairn {

// Plays the report's log, up to but not into a tick that the sim does not survive.
Value run_data(const LoadedGame& game, const Report& report);

}  // namespace cairn
