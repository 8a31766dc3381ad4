// Generated packs with one small cave, in which what is rare in real play is common.
#pragma once

#include "harness/kit/planner.hpp"
#include "sim/core/game.hpp"

namespace cairn::cave {

std::vector<std::uint32_t> arena_knob_limits();
Files make_arena_pack(const WorldPlan& world);

}  // namespace cairn::cave
