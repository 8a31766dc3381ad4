// Actions that are meant for an exact spot.
#pragma once

#include "harness/explore/navigator/gait.hpp"

namespace cairn::explore {

// The ways in which a verb's numbers may name it: as a point, a tile, a direction or an angle.
std::vector<Action> aimed_at_a_spot(const Action& action, const GameInfo& info, Point from,
                                    Point spot);

// The actions of each tick that take a player there from a stride or so away, where cells are too
// coarse.
std::vector<std::vector<Action>> last_steps_to(Point spot, Point from, std::uint32_t player,
                                               const Gait& gait, const GameInfo& info);

}  // namespace cairn::explore
