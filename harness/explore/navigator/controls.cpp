#include "harness/explore/navigator/controls.hpp"

#include <cmath>
#include <numeric>
#include <set>

#include "harness/explore/generator/arguments.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_ways = 24;
constexpr std::size_t directions = 8;
constexpr std::size_t least_buttons = 4;

bool is_a_button(const Dial& dial) { return dial.min == 0 && dial.max == 1; }

// Payloads of several shapes are several verbs in one, which cannot all be steps.
std::vector<Dial> dials_in_payload(const Argument& argument, std::size_t place) {
  std::vector<Dial> dials;
  std::set<std::vector<std::string>> shapes;
  for (const std::string& text : argument.choices) {
    const Value example = parse_json(text, argument.name);
    std::vector<std::string> shape;
    double most = 1;
    for (const auto& [key, value] : example.members()) {
      shape.push_back(key + value.text());
      most = std::max(most, std::abs(value.real().value_or(0)));
    }
    for (const auto& [key, value] : example.members()) {
      if (value.real() && shapes.empty()) dials.push_back({place, key, -most, most});
    }
    shapes.insert(shape);
  }
  return shapes.size() == 1 ? dials : std::vector<Dial>();
}

class VerbControls {
 public:
  VerbControls(const GameInfo& info, std::uint32_t verb, std::vector<Control>& all)
      : verb_(info.verbs[verb]), is_real_time_(info.tick_ns > 0), rest_{0, verb}, all_(all) {
    for (std::size_t place = 0; const Argument& argument : verb_.args) {
      if (!argument.is_text()) {
        dials_.push_back({place, argument.name, static_cast<double>(argument.min),
                          static_cast<double>(argument.max)});
      } else if (verb_.args.size() == 1 && argument.kind == ArgumentKind::json) {
        dials_ = dials_in_payload(argument, place);
        if (!dials_.empty()) rest_.set_text(place, argument.choices.front());
      }
      ++place;
    }
    for (const Dial& dial : dials_) rest_ = turned(rest_, verb_, dial, std::max(dial.min, 0.0));
  }

  void add_all() {
    const auto text = std::ranges::find_if(verb_.args, &Argument::is_text);
    if (text != verb_.args.end()) add_choices(static_cast<std::size_t>(text - verb_.args.begin()));
    if (dials_.empty() || (text != verb_.args.end() && verb_.args.size() > 1)) return;
    if (dials_.size() == 1) return add_sweep(rest_);
    if (dials_.size() >= least_buttons && std::ranges::all_of(dials_, is_a_button))
      return add_buttons();
    std::vector<Dial> point{dials_[0]};
    while (point.size() < std::min<std::size_t>(dials_.size(), 3) &&
           differ_in_a_letter(point.back().name, dials_[point.size()].name))
      point.push_back(dials_[point.size()]);
    add_planes({dials_[0], dials_[1]}, point.size() > 1 ? point : std::vector<Dial>());
    if (point.size() == 3) add_planes({dials_[0], dials_[2]}, point);
    // An angle and a speed.
    if (point.size() == 1 && is_real_time_)
      add_sweep(turned(rest_, verb_, dials_[1], dials_[1].max));
  }

 private:
  Control& add() { return all_.emplace_back(Control{.rest = rest_}); }

  void add_choices(std::size_t place) {
    const std::vector<std::string>& choices = verb_.args[place].choices;
    Control& control = add();
    Action way = rest_;
    for (const Dial& dial : dials_) {
      if (dial.place == place || dial.max < 1) continue;
      way = turned(way, verb_, dial, std::max(dial.min, 1.0));
      if (is_real_time_ && is_a_button(dial)) control.held = dial;
    }
    for (const std::string& choice : std::span(choices).first(std::min(choices.size(), most_ways)))
      control.ways.emplace_back(way).set_text(place, choice);
  }

  void add_sweep(const Action& way) {
    const Dial& dial = dials_[0];
    const std::size_t few = count_of_few(verb_.args[dial.place]);
    Control& control = add();
    for (std::size_t i = 0; i < (few > 0 ? few : directions); ++i) {
      const double share =
          static_cast<double>(i) / static_cast<double>(few > 0 ? few - 1 : directions);
      control.ways.push_back(turned(way, verb_, dial, std::lerp(dial.min, dial.max, share)));
    }
  }

  void add_buttons() {
    Control& control = add();
    for (const Dial& dial : dials_) control.ways.push_back(turned(rest_, verb_, dial, 1));
  }

  // By ones, and then from bound to bound.
  void add_planes(const std::vector<Dial>& plane, const std::vector<Dial>& point) {
    for (const bool is_by_ones : {true, false}) {
      if (is_by_ones && plane[0].min >= -1) continue;
      Control& control = add();
      control.plane = plane;
      if (!is_by_ones) control.point = point;
      for (std::size_t way = 0; way < directions; ++way) {
        Action& action = control.ways.emplace_back(rest_);
        for (std::size_t i = 0; const Dial& dial : plane) {
          const int tilt = tilt_of(way, i++);
          action = turned(action, verb_, dial,
                          is_by_ones ? tilt : std::lerp(dial.min, dial.max, (tilt + 1) / 2.0));
        }
      }
    }
  }

  const Verb& verb_;
  bool is_real_time_;
  Action rest_;
  std::vector<Dial> dials_;
  std::vector<Control>& all_;
};

}  // namespace

Action turned(Action action, const Verb& verb, const Dial& dial, double number) {
  const ArgumentKind kind = verb.args[dial.place].kind;
  if (kind != ArgumentKind::json) {
    set_argument(action, dial.place, kind,
                 kind == ArgumentKind::real ? number : std::round(number));
    return action;
  }
  Value payload = parse_json(action.text(dial.place), dial.name);
  const auto whole = Value(number).whole();
  payload.set(dial.name, whole ? Value(*whole) : Value(number));
  action.set_text(dial.place, to_json(payload));
  return action;
}

Action turned(Action action, const Verb& verb, const std::vector<Dial>& plane, Point point) {
  return turned(turned(std::move(action), verb, plane[0], point.x), verb, plane[1], point.y);
}

std::vector<Control> controls_of(const GameInfo& info) {
  std::vector<Control> all(1);
  for (std::uint32_t verb = 0; verb < own_verbs(info); ++verb) {
    const Verb& declared = info.verbs[verb];
    if (names_a_thing(declared) ||
        (info.hosting &&
         contains(std::array{info.hosting->join, info.hosting->leave, info.hosting->end},
                  declared.name)))
      continue;
    declared.args.empty() ? all.front().ways.push_back({0, verb})
                          : VerbControls(info, verb, all).add_all();
  }
  return all;
}

std::vector<Control> controls_of(const GameInfo& info, std::uint32_t verb) {
  std::vector<Control> all;
  VerbControls(info, verb, all).add_all();
  return all;
}

int tilt_of(std::size_t way, std::size_t dial) {
  const int turn = static_cast<int>(way < directions / 2 ? way : way + 1);
  return (dial == 0 ? turn % 3 : turn / 3) - 1;
}

bool differ_in_a_letter(const std::string& one, const std::string& other) {
  return one.size() == other.size() &&
         std::inner_product(one.begin(), one.end(), other.begin(), 0, std::plus<>(),
                            std::not_equal_to<>()) == 1;
}

}  // namespace cairn::explore
