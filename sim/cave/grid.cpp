#include "sim/cave/grid.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace cairn::cave {
namespace {

// Rounded up. Newton's method comes down to the root from a power of two above it.
std::int64_t square_root(std::int64_t square) {
  const auto bits = static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(square)));
  std::int64_t root = std::int64_t{1} << ((bits + 1) / 2);
  while (root * root > square) root = (root + square / root) / 2;
  return root * root == square ? root : root + 1;
}

// Moves a body along one axis. `is_wall(line, side)` tells of the tile at `line` on this axis and
// `side` on the other. A body covers [centre - half, centre + half).
template <class IsWall>
int slide_axis(int along, int across, int step, const IsWall& is_wall) {
  const int first_side = (across - half_body) / tile_size;
  const int last_side = (across + half_body - 1) / tile_size;
  const auto blocked = [&](int line) {
    return is_wall(line, first_side) || is_wall(line, last_side);
  };
  const int goal = along + step;
  if (step > 0) {
    for (int line = (along + half_body - 1) / tile_size + 1; line * tile_size < goal + half_body;
         ++line) {
      if (blocked(line)) return line * tile_size - half_body;
    }
  } else {
    for (int line = (along - half_body) / tile_size; line * tile_size > goal - half_body; --line) {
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
      square <= full_length * full_length ? full_length : square_root(square);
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
  const std::int64_t run = std::abs(to.x - from.x);
  const std::int64_t rise = std::abs(to.y - from.y);
  const int column_step = to.x > from.x ? 1 : -1;
  const int row_step = to.y > from.y ? 1 : -1;
  const Tile goal = tile_of(to);
  Tile tile = tile_of(from);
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
