// Where a player is, and what else has a place, in a state of which nothing is known but that it is
// JSON. This is the explorer's one notion of position.
#pragma once

#include <set>

#include "harness/explore/features.hpp"
#include "sim/core/game.hpp"

namespace cairn::explore {

struct Point {
  double x = 0;
  double y = 0;

  Point operator-(const Point& from) const { return {x - from.x, y - from.y}; }
  bool operator==(const Point&) const = default;
  double length() const;
};

using Path = std::vector<std::string>;  // Keys, and places in lists.
using Fields = std::map<Path, Value>;

// Null if there is none.
const Value& value_at(const Value& tree, std::span<const std::string> path);
bool are_siblings(const Path& one, const Path& other);
// All but lists and objects.
Fields fields_of(const Value& tree);
// Those that both have, with other values.
std::vector<Path> changed_fields(const Fields& before, const Fields& after);

// The fields that place one player.
struct Locator {
  std::vector<Path> axes{};            // Two numbers, or none in a world of rooms.
  std::vector<Path> room{};            // In such a world.
  std::vector<Path> floor{};           // These change only with a jump, as by stairs.
  std::vector<Feature> first_floor{};  // Their values before the first.
  CAIRN_FIELDS(axes, room, floor, first_floor)

  std::optional<Point> point_in(const Value& state) const;
};

// Stands for the values of those fields.
Feature values_at(const Value& state, const std::vector<Path>& paths);

struct Body {
  Feature family = 0;  // Shared by the elements of a list.
  Feature name = 0;
  Point at{};
  std::map<Feature, Feature> traits{};  // All but its place, by their family.
  List ids{};
  Value place{};  // In its list, if it is in one.
  bool is_a_player = false;

  // Stands for its traits, but for those.
  Feature looks(const std::set<Feature>& left_out) const;
};

// All else that is placed by the same keys as that player.
std::vector<Body> bodies_in(const Value& state, const Locator& locator, const GameInfo& info);

}  // namespace cairn::explore
