// Where things are, in a state that gives them an x and a y, and how a player gets to one.
#pragma once

#include <set>

#include "harness/explore/features.hpp"
#include "sim/core/game.hpp"

namespace cairn {

struct Point {
  double x = 0;
  double y = 0;

  Point operator+(const Point& step) const { return {x + step.x, y + step.y}; }
  Point operator-(const Point& from) const { return {x - from.x, y - from.y}; }
  double length() const;
  bool operator==(const Point&) const = default;
  bool operator<(const Point& other) const { return std::pair(x, y) < std::pair(other.x, other.y); }
};

struct Body {
  Feature path = 0;    // In the state.
  Feature family = 0;  // Shared by the elements of a list.
  Point at;
  std::vector<Value> ids{};
};

// Each object with an x and a y, or with a position of two or three numbers.
std::vector<Body> bodies_in(const Value& state, const GameInfo& info);

// How one player moves.
struct Gait {
  struct Way {
    Action action;
    Point step;
  };

  Feature body = 0;  // Its path.
  std::vector<Way> ways{};
  bool drifts = false;  // It goes on until it is stopped.
};

// Heads for a goal, and learns from where it has been how far that really is (LRTA*).
class Wayfinder {
 public:
  Wayfinder(const Gait& gait, Point goal) : gait_(&gait), goal_(goal) {}

  // Nothing if every way is blocked.
  std::optional<std::size_t> way_on(Point from);
  void block(Point from, std::size_t way) { blocked_.emplace(from, way); }

 private:
  double distance_from(Point point) const;

  const Gait* gait_;
  Point goal_;
  std::map<Point, double> distances_;
  std::set<std::pair<Point, std::size_t>> blocked_;
};

}  // namespace cairn
