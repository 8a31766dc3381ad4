#include "sim/cave/grid.hpp"

#include <algorithm>
#include <cstdlib>

namespace cairn::cave {
namespace {

// Rounded up. Newton's method comes down to it from a guess that is at most 9% too long.
std::int64_t length_of(Point vector) {
  const std::int64_t square = squared_distance(vector, {});
  const auto [shorter, longer] =
      std::minmax<std::int64_t>({std::abs(vector.x), std::abs(vector.y)});
  std::int64_t root = longer + shorter * 4'143 / 10'000 + 1;
  while ((root - 1) * (root - 1) >= square) root = (root + square / root) / 2;
  return root * root >= square ? root : root + 1;
}

// Moves a body along one axis. `is_wall(line, side)` tells of the tile at `line` on this axis and
// `side` on the other. A body covers [centre - half, centre + half).
template <class IsWall>
int slide_axis(int along, int across, int step, const IsWall& is_wall) {
  const auto blocked = [&](int line) {
    return is_wall(line, line_of(across - half_body)) ||
           is_wall(line, line_of(across + half_body - 1));
  };
  const int goal = along + step;
  if (step > 0) {
    for (int line = line_of(along + half_body - 1) + 1; line * tile_size < goal + half_body;
         ++line) {
      if (blocked(line)) return line * tile_size - half_body;
    }
  } else {
    for (int line = line_of(along - half_body); line * tile_size > goal - half_body; --line) {
      if (blocked(line - 1)) return line * tile_size + half_body;
    }
  }
  return goal;
}

}  // namespace

Point step_along(Point direction, std::int64_t speed, std::int64_t full_length) {
  const std::int64_t square = squared_distance(direction, {});
  if (square == 0) return {};
  const std::int64_t length =
      square <= full_length * full_length ? full_length : length_of(direction);
  return {static_cast<int>(direction.x * speed / length),
          static_cast<int>(direction.y * speed / length)};
}

Grid::Grid(const std::vector<std::string>& rows)
    : width_(rows.empty() ? 0 : static_cast<int>(rows.front().size())),
      height_(static_cast<int>(rows.size())) {
  for (const std::string& row : rows) cells_ += row;
  cells_.resize(index_of({0, height_}), '#');
}

Point Grid::slide(Point from, Point step) const {
  const int x = slide_axis(from.x, from.y, step.x, [&](int column, int row) {
    return is_wall({column, row});
  });
  const int y = slide_axis(from.y, x, step.y, [&](int row, int column) {
    return is_wall({column, row});
  });
  return {x, y};
}

bool Grid::in_sight(Point from, Point to) const {
  const Tile goal = tile_of(to);
  Tile tile = tile_of(from);
  if (tile == goal) return true;
  const std::int64_t run = std::abs(to.x - from.x);
  const std::int64_t rise = std::abs(to.y - from.y);
  const int column_step = to.x > from.x ? 1 : -1;
  const int row_step = to.y > from.y ? 1 : -1;
  // The distances to the next column and the next row.
  std::int64_t gap_x = column_step > 0 ? tile_size - from.x % tile_size : from.x % tile_size;
  std::int64_t gap_y = row_step > 0 ? tile_size - from.y % tile_size : from.y % tile_size;
  while (tile != goal) {
    // Through a corner exactly, both hold: the tiles beside it are touched but not entered.
    const bool sideways =
        tile.column != goal.column && (tile.row == goal.row || gap_x * rise <= gap_y * run);
    const bool upright =
        tile.row != goal.row && (tile.column == goal.column || gap_y * run <= gap_x * rise);
    if (sideways) {
      tile.column += column_step;
      gap_x += tile_size;
    }
    if (upright) {
      tile.row += row_step;
      gap_y += tile_size;
    }
    if (is_wall(tile)) return false;
  }
  return true;
}

std::vector<int> Grid::distances_from(Tile origin) const {
  std::vector<int> distances(cells_.size(), unreachable);
  if (is_wall(origin)) return distances;
  distances[index_of(origin)] = 0;
  std::vector<Tile> queue{origin};
  for (std::size_t head = 0; head < queue.size(); ++head) {
    const Tile tile = queue[head];
    for (const Tile next : neighbours(tile)) {
      if (is_wall(next) || distances[index_of(next)] != unreachable) continue;
      distances[index_of(next)] = distances[index_of(tile)] + 1;
      queue.push_back(next);
    }
  }
  return distances;
}

}  // namespace cairn::cave
