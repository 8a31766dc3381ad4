// A cave's walls, and the integer geometry of moving and seeing among them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/fields.hpp"

namespace cairn::cave {

// Lengths are in thousandths of a pixel.
constexpr int pixel = 1'000;
constexpr int tile_size = 64 * pixel;
constexpr int half_body = 16 * pixel;

struct Point {
  int x = 0;
  int y = 0;
  CAIRN_FIELDS(x, y)

  bool operator==(const Point&) const = default;
};

struct Tile {
  int column = 0;
  int row = 0;
  CAIRN_FIELDS(column, row)

  bool operator==(const Tile&) const = default;
};

// The column or row of a place on the map, where nothing is negative.
inline int line_of(int place) { return static_cast<int>(static_cast<unsigned>(place) / tile_size); }

inline Tile tile_of(Point point) { return {line_of(point.x), line_of(point.y)}; }

inline Point centre_of(Tile tile) {
  return {tile.column * tile_size + tile_size / 2, tile.row * tile_size + tile_size / 2};
}

inline std::array<Tile, 4> neighbours(Tile tile) {
  const auto [column, row] = tile;
  return {{{column + 1, row}, {column - 1, row}, {column, row + 1}, {column, row - 1}}};
}

inline std::int64_t squared_distance(Point a, Point b) {
  const std::int64_t dx = a.x - b.x;
  const std::int64_t dy = a.y - b.y;
  return dx * dx + dy * dy;
}

inline bool within(Point a, Point b, std::int64_t distance) {
  return squared_distance(a, b) <= distance * distance;
}

// The step of `speed` along `direction`. A direction shorter than `full_length` gives less.
Point step_along(Point direction, std::int64_t speed, std::int64_t full_length);

class Grid {
 public:
  static constexpr int unreachable = -1;

  Grid() = default;
  // Rows of equal length, in which `#` is wall and `X` the exit zone.
  explicit Grid(const std::vector<std::string>& rows);

  int width() const { return width_; }
  int height() const { return height_; }
  bool holds(Tile tile) const {
    return tile.column >= 0 && tile.column < width_ && tile.row >= 0 && tile.row < height_;
  }
  std::size_t index_of(Tile tile) const {
    const int index = tile.row * width_ + tile.column;
    return static_cast<std::size_t>(index);
  }
  bool is_wall(Tile tile) const { return !holds(tile) || cells_[index_of(tile)] == '#'; }
  bool is_exit(Tile tile) const { return holds(tile) && cells_[index_of(tile)] == 'X'; }

  // Where a body ends up after `step`: x first, then y, each stopping at a wall.
  Point slide(Point from, Point step) const;
  // Whether the segment between two points enters no wall tile.
  bool in_sight(Point from, Point to) const;
  // Four-way walking distances in tiles, by `index_of`.
  std::vector<int> distances_from(Tile origin) const;

 private:
  int width_ = 0;
  int height_ = 0;
  std::string cells_;
};

}  // namespace cairn::cave
