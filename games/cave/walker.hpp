// Finds the way through a cave, in the eight directions of a keyboard.
#pragma once

#include "sim/cave/grid.hpp"

namespace cairn::cave {

class Walker {
 public:
  // The direction to hold; none, once within `slack` of the goal on both axes.
  Point direction(const Grid& grid, Point from, Point goal, int slack = 12 * pixel);

 private:
  Tile goal_{-1, -1};
  std::vector<int> distances_;  // To the goal.
};

// The centre of the exit tile that is the shortest walk away.
Point nearest_exit(const Grid& grid, Point from);

}  // namespace cairn::cave
