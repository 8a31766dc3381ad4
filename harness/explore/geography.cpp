#include "harness/explore/geography.hpp"

#include <algorithm>
#include <cmath>

#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_bodies = 256;
constexpr double farthest = 1e15;

std::optional<Point> point_of(const Value& x, const Value& y) {
  const Point point{x.real().value_or(farthest), y.real().value_or(farthest)};
  return point.length() < farthest ? std::optional(point) : std::nullopt;
}

std::optional<Point> point_in(const Value& value) {
  if (value.list().size() == 2 || value.list().size() == 3)
    return point_of(value.list()[0], value.list()[1]);
  for (const auto& [x, y] : {std::pair("x", "y"), {"X", "Y"}, {"x", "z"}, {"col", "row"}}) {
    if (const auto point = point_of(value[x], value[y])) return point;
  }
  return std::nullopt;
}

bool names_a_position(std::string_view key) {
  return contains(std::array<std::string_view, 9>{"pos", "Pos", "position", "Position", "at", "loc",
                                                  "location", "cell", "tile"},
                  key);
}

class BodyFinder {
 public:
  explicit BodyFinder(const GameInfo& info) {
    for (const Verb& verb : info.verbs) {
      for (const Argument& argument : verb.args) {
        if (argument.kind == ArgumentKind::id) id_keys_.insert(argument.field);
      }
    }
  }

  void read(const Value& value, Body body) {
    std::optional<Point> at = value.members().empty() ? std::nullopt : point_in(value);
    for (const auto& [key, member] : value.members()) {
      if (!at && names_a_position(key)) at = point_in(member);
    }
    if (at && bodies.size() < most_bodies) {
      body.at = *at;
      each_member(value, [&](const Member& member) {
        if (id_keys_.contains(member.key) && (member.value.whole() || !member.value.text().empty()))
          body.ids.push_back(member.value);
      });
      return bodies.push_back(std::move(body));
    }
    for (std::size_t i = 0; i < value.list().size(); ++i)
      read(value.list()[i], {combine(body.path, i), combine(body.family, 0), {}});
    for (const auto& [key, member] : value.members()) {
      const auto number = parse_integer<std::int64_t>(key);
      read(member, {combine(body.path, feature_of(key)),
                    combine(body.family, feature_of(without_numbers(key))),
                    {},
                    number ? std::vector<Value>{*number} : std::vector<Value>()});
    }
  }

  std::vector<Body> bodies;

 private:
  std::set<std::string, std::less<>> id_keys_{"id", "ID"};
};

}  // namespace

double Point::length() const { return std::sqrt(x * x + y * y); }

std::vector<Body> bodies_in(const Value& state, const GameInfo& info) {
  BodyFinder finder(info);
  finder.read(state, {});
  return std::move(finder.bodies);
}

double Wayfinder::distance_from(Point point) const {
  const auto known = distances_.find(point);
  return known != distances_.end() ? known->second : 2 * (goal_ - point).length();
}

std::optional<std::size_t> Wayfinder::way_on(Point from) {
  std::optional<std::size_t> best;
  double least = 0;
  for (std::size_t way = 0; way < gait_->ways.size(); ++way) {
    const Point step = gait_->ways[way].step;
    const double distance = step.length() + distance_from(from + step);
    if (!blocked_.contains({from, way}) && (!best || distance < least))
      std::tie(best, least) = std::pair(way, distance);
  }
  if (best)
    distances_[from] = std::max(distance_from(from), least + gait_->ways[*best].step.length());
  return best;
}

}  // namespace cairn
