#include "games/cave/walker.hpp"

#include "sim/cave/state.hpp"

namespace cairn::cave {
namespace {

Point towards(Point from, Point goal, int slack) {
  const auto push = [&](int gap) {
    return std::abs(gap) <= slack ? 0 : gap > 0 ? full_direction : -full_direction;
  };
  return {push(goal.x - from.x), push(goal.y - from.y)};
}

}  // namespace

Point Walker::direction(const Grid& grid, Point from, Point goal, int slack) {
  const Tile here = tile_of(from);
  if (here == tile_of(goal)) return towards(from, goal, slack);
  if (goal_ != tile_of(goal)) {
    goal_ = tile_of(goal);
    distances_ = grid.distances_from(goal_);
  }
  for (const Tile next : neighbours(here)) {
    if (grid.is_wall(next) || distances_[grid.index_of(next)] >= distances_[grid.index_of(here)])
      continue;
    return towards(from, centre_of(next), 12 * pixel);
  }
  return {};
}

Point nearest_exit(const Grid& grid, Point from) {
  const std::vector<int> distances = grid.distances_from(tile_of(from));
  Point nearest = from;
  int least = std::numeric_limits<int>::max();
  for (int row = 0; row < grid.height(); ++row) {
    for (int column = 0; column < grid.width(); ++column) {
      const int distance = distances[grid.index_of({column, row})];
      if (!grid.is_exit({column, row}) || distance == Grid::unreachable || distance >= least)
        continue;
      least = distance;
      nearest = centre_of({column, row});
    }
  }
  return nearest;
}

}  // namespace cairn::cave
