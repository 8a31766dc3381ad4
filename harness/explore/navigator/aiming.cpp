#include "harness/explore/navigator/aiming.hpp"

#include <cmath>
#include <numbers>

namespace cairn::explore {
namespace {

constexpr std::array tile_sizes{1.0, 8.0, 16.0, 32.0, 64.0};
constexpr double most_cells_to_a_spot = 2.5;

std::vector<Action> aimed_by_an_angle(const Action& action, const Verb& verb, Point way) {
  const Argument& argument = verb.args.front();
  const Dial dial{0, argument.name, static_cast<double>(argument.min),
                  static_cast<double>(argument.max)};
  const double range = dial.max - dial.min;
  const bool is_in_radians = argument.kind == ArgumentKind::real && range >= 6 && range <= 8;
  if (!is_in_radians && (argument.is_text() || range < 359 || range > 360)) return {};
  const double turn = is_in_radians ? 2 * std::numbers::pi : 360;
  const double angle = std::atan2(way.y, way.x) / (2 * std::numbers::pi) * turn;
  // Rounded, since the last bits of atan2 differ between systems.
  return {turned(action, verb, dial,
                 std::round(100 * (angle < dial.min ? angle + turn : angle)) / 100)};
}

}  // namespace

std::vector<Action> aimed_at_a_spot(const Action& action, const GameInfo& info, Point from,
                                    Point spot) {
  const Verb& verb = info.verbs[action.verb];
  const Point way = spot - from;
  std::vector<Action> all =
      verb.args.empty() ? std::vector<Action>() : aimed_by_an_angle(action, verb, way);
  for (const Control& control : controls_of(info, action.verb)) {
    if (control.point.empty()) continue;
    const Dial& x = control.plane[0];
    const Dial& y = control.plane[1];
    const auto add = [&](double across, double down) {
      const Action& model = verb.args[x.place].is_text() ? control.rest : action;
      all.push_back(turned(model, verb, control.plane, {across, down}));
      all.back().player = action.player;
    };
    add(spot.x, spot.y);
    for (const double size : tile_sizes) {
      if (verb.args[x.place].kind == ArgumentKind::integer && spot.x / size <= x.max + 1 &&
          spot.y / size <= y.max + 1)
        add(std::floor(spot.x / size), std::floor(spot.y / size));
    }
    if (x.min < 0 && way.length() > 0)
      add(way.x / way.length() * x.max, way.y / way.length() * y.max);
  }
  return all;
}

std::vector<std::vector<Action>> last_steps_to(Point spot, Point from, std::uint32_t player,
                                               const Gait& gait, const GameInfo& info) {
  std::vector<std::vector<Action>> ticks;
  Point left = spot - from;
  if (gait.held || left.length() > most_cells_to_a_spot * gait.cell) return ticks;
  const auto play = [&](Action action, int length) {
    action.player = player;
    ticks.push_back({std::move(action)});
    ticks.resize(ticks.size() + static_cast<std::size_t>(length) - 1);
  };
  if (gait.names_its_goal()) {
    const Action& way = gait.ways.front().action;
    play(turned(way, info.verbs[way.verb], gait.goal, spot), gait.ticks);
    return ticks;
  }
  const int period = gait.period < gait.ticks ? gait.period : 1;
  const double step = gait.cell * period / gait.ticks;
  const auto after = [&](const Way& way) { return left - Point{way.dx * step, way.dy * step}; };
  for (;;) {
    const Way& way = *std::ranges::min_element(
        gait.ways, {}, [&](const Way& each) { return after(each).length(); });
    if (after(way).length() >= left.length()) break;
    left = after(way);
    play(way.action, period);
  }
  if (gait.stop && !ticks.empty()) play(*gait.stop, 1);
  return ticks;
}

}  // namespace cairn::explore
