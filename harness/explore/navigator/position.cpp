#include "harness/explore/navigator/position.hpp"

#include <cmath>

#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_fields = 4'096;
constexpr std::size_t most_bodies = 256;
constexpr double farthest = 1e15;

void gather_fields(const Value& value, Path& path, Fields& fields) {
  const auto enter = [&](std::string key, const Value& part) {
    path.push_back(std::move(key));
    if (fields.size() < most_fields) gather_fields(part, path, fields);
    path.pop_back();
  };
  for (std::size_t i = 0; i < value.list().size(); ++i) enter(std::to_string(i), value.list()[i]);
  for (const auto& [key, member] : value.members()) enter(key, member);
  if (value.get<List>() == nullptr && value.get<Object>() == nullptr) fields.emplace(path, value);
}

std::optional<Point> point_of(const Value& x, const Value& y) {
  const Point point{x.real().value_or(farthest), y.real().value_or(farthest)};
  return point.length() < farthest ? std::optional(point) : std::nullopt;
}

class BodyFinder {
 public:
  BodyFinder(const Value& state, const Locator& locator, const GameInfo& info)
      : axes_(locator.axes) {
    // A player's place may be wrapped, as in "pos": [1, 2], and that of a pile not.
    const Value& parent = value_at(state, std::span(axes_[0]).first(axes_[0].size() - 1));
    depth_ = axes_[0].size() > 1 && parent.list().size() + parent.members().size() <= 3 ? 2 : 1;
    // Or it may be wrapped further, as in "transform": {"origin": {"x": 1, "y": 2}}.
    for (deepest_ = depth_; deepest_ < axes_[0].size() &&
                            !parse_integer<int>(axes_[0][axes_[0].size() - deepest_ - 1]);)
      ++deepest_;
    own_ = &value_at(state, axes_[0]);
    has_named_axes_ = parent.list().empty();
    for (const Verb& verb : info.verbs) {
      for (const Argument& argument : verb.args) {
        if (argument.kind == ArgumentKind::id) id_keys_.insert({argument.field, argument.name});
      }
    }
  }

  // `key` is that under which it stands, if that is a number.
  void read(const Value& value, Feature family, Feature path, const Value& key,
            bool is_the_root = false) {
    if (bodies.size() == most_bodies) return;
    for (std::size_t depth = deepest_; depth >= (has_named_axes_ ? 1 : depth_) && !is_the_root;
         --depth) {
      const std::optional<Point> at = point_in(value, depth);
      if (!at) continue;
      if (&value_at(value, std::span(axes_[0]).last(depth)) != own_)
        return add(value, {family, path, *at}, key, depth);
      if (own_family == 0) own_family = family;
      if (depth <= depth_) return;
    }
    // A pair may be a key and its value.
    const List& list = value.list();
    for (std::size_t i = 0; i < list.size(); ++i) {
      const std::size_t known = bodies.size();
      read(list[i], combine(family, 0), combine(path, i),
           list.size() == 2 && list[0].whole() ? list[0] : Value());
      if (bodies.size() == known + 1 && bodies.back().place.is_null()) bodies.back().place = i;
    }
    for (const auto& [name, member] : value.members()) {
      const auto number = parse_integer<std::int64_t>(name);
      read(member, combine(family, sort_of(name)), combine(path, feature_of(name)),
           number ? Value(*number) : Value());
    }
  }

  std::vector<Body> bodies;
  Feature own_family = 0;

 private:
  std::optional<Point> point_in(const Value& value, std::size_t depth) const {
    if (value.members().empty()) return std::nullopt;
    return point_of(value_at(value, std::span(axes_[0]).last(depth)),
                    value_at(value, std::span(axes_[1]).last(depth)));
  }

  // Its own id comes first, and then those of what it holds.
  void add(const Value& value, Body body, const Value& key, std::size_t depth) {
    if (!key.is_null()) body.ids.push_back(key);
    const auto add_id = [&](const Member& member) {
      if (id_keys_.contains(member.key) && (member.value.whole() || !member.value.text().empty()) &&
          !contains(body.ids, member.value))
        body.ids.push_back(member.value);
    };
    std::ranges::for_each(value.members(), add_id);
    if (!body.ids.empty()) body.name = combine(body.family, feature_of(to_json(body.ids.front())));
    each_member(value, add_id);
    for (const Member& member : value.members()) {
      if (std::ranges::none_of(axes_, [&](const Path& axis) {
            return contains(std::span(axis).last(depth), member.key);
          }))
        body.traits[combine(body.family, feature_of(member.key))] =
            feature_of(to_json(member.value));
    }
    bodies.push_back(std::move(body));
  }

  const std::vector<Path>& axes_;
  std::size_t depth_;
  std::size_t deepest_;
  const Value* own_;  // The player's first coordinate.
  bool has_named_axes_;
  std::set<std::string, std::less<>> id_keys_{"id", "ID", "Id"};
};

}  // namespace

double Point::length() const { return std::sqrt(x * x + y * y); }

Feature Body::looks(const std::set<Feature>& left_out) const {
  Feature all = 0;
  for (const auto& [trait, value] : traits)
    all = left_out.contains(trait) ? all : combine(all, value);
  return all;
}

const Value& value_at(const Value& tree, std::span<const std::string> path) {
  if (path.empty()) return tree;
  const auto place = tree.list().empty() ? std::nullopt : parse_integer<std::size_t>(path.front());
  return value_at(place && *place < tree.list().size() ? tree.list()[*place] : tree[path.front()],
                  path.subspan(1));
}

bool are_siblings(const Path& one, const Path& other) {
  return one.size() == other.size() && std::equal(one.begin(), one.end() - 1, other.begin());
}

Fields fields_of(const Value& tree) {
  Fields fields;
  Path path;
  gather_fields(tree, path, fields);
  return fields;
}

std::vector<Path> changed_fields(const Fields& before, const Fields& after) {
  std::vector<Path> changed;
  for (const auto& [path, value] : after) {
    if (const auto earlier = before.find(path); earlier != before.end() && earlier->second != value)
      changed.push_back(path);
  }
  return changed;
}

std::optional<Point> Locator::point_in(const Value& state) const {
  return axes.empty() ? Point() : point_of(value_at(state, axes[0]), value_at(state, axes[1]));
}

Feature values_at(const Value& state, const std::vector<Path>& paths) {
  Feature values = 0;
  for (const Path& path : paths)
    values = combine(values, feature_of(to_json(value_at(state, path))));
  return values;
}

std::vector<Body> bodies_in(const Value& state, const Locator& locator, const GameInfo& info) {
  if (locator.axes.empty()) return {};
  BodyFinder finder(state, locator, info);
  finder.read(state, 0, 0, {}, /*is_the_root=*/true);
  for (Body& body : finder.bodies) body.is_a_player = body.family == finder.own_family;
  return std::move(finder.bodies);
}

}  // namespace cairn::explore
