// Turns the rows of a map into walls, spawns and sources with their levels.
#pragma once

#include "sim/cave/world.hpp"

namespace cairn::cave {

void read_map(const Node& map, const World& world, Cave& cave);

}  // namespace cairn::cave
