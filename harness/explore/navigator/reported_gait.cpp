#include "harness/explore/navigator/reported_gait.hpp"

#include <cmath>

namespace cairn::explore {
namespace {

constexpr std::size_t most_places = 64;
constexpr double longest_report = 64;
// From the edge of a cell to the middle of a diagonal neighbour.
constexpr double cells_in_a_report = 2.2;

// One player's reports, supposing that some numbers of the state are their place.
class Reporter {
 public:
  Reporter(TrialGround& ground, const Control& control, std::uint32_t player, const Value& state,
           const std::vector<Path>& place)
      : here(control.rest), ground_(ground), control_(control), player_(player) {
    for (std::size_t i = 0; const Dial& dial : control.point) {
      here = turned(here, verb(), dial, value_at(state, place[i]).real().value_or(0));
      if (dial == control.plane[0] || dial == control.plane[1]) locator.axes.push_back(place[i]);
      ++i;
    }
    start_ = locator.point_in(state).value_or(Point());
  }

  // That far from the start, and after so many ticks back again.
  bool gets(double dx, double dy, int ticks_to_return = 0) const {
    const Point goal{start_.x + dx, start_.y + dy};
    const Action way = turned(here, verb(), control_.plane, goal);
    const auto is_at = [&](Point point) {
      const auto now = locator.point_in(ground_.executor.view(player_));
      return now && (*now - point).length() < Point{dx, dy}.length() / 4;
    };
    ground_.go_back();
    if (ticks_to_return == 0) return ground_.take(way, player_, ground_.watch) && is_at(goal);
    return ground_.take(way, player_, ticks_to_return) && is_at(goal) &&
           ground_.take(here, player_, ticks_to_return) && is_at(start_);
  }

  // A direction along an axis in which no wall stands.
  std::optional<Point> open_side() const {
    for (const Point side : {Point{1, 0}, Point{0, 1}, Point{-1, 0}}) {
      if (gets(side.x, side.y)) return side;
    }
    return std::nullopt;
  }

  Action here;
  Locator locator;

 private:
  const Verb& verb() const { return ground_.executor.info().verbs[here.verb]; }

  TrialGround& ground_;
  const Control& control_;
  std::uint32_t player_;
  Point start_;
};

// Runs of so many numbers whose keys are alike, as those of coordinates are.
std::vector<std::vector<Path>> places_in(const Value& state, std::size_t size) {
  std::vector<std::vector<Path>> places;
  std::vector<Path> run;
  for (const auto& [path, value] : fields_of(state)) {
    const bool goes_on = !run.empty() && are_siblings(run.back(), path) &&
                         differ_in_a_letter(run.back().back(), path.back());
    if (!goes_on || !value.real()) run.clear();
    if (value.real() && !path.empty()) run.push_back(path);
    if (run.size() == size && places.size() < most_places) places.push_back(run);
  }
  return places;
}

std::optional<Reporter> find_reporter(TrialGround& ground, const Control& control,
                                      std::uint32_t player) {
  ground.go_back();
  const Value state = ground.executor.view(player);
  for (const std::vector<Path>& place : places_in(state, control.point.size())) {
    if (Reporter reporter(ground, control, player, state, place); reporter.open_side())
      return reporter;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Gait> find_reported_gait(TrialGround& ground, const Control& control) {
  const std::optional<Reporter> leader = find_reporter(ground, control, ground.leader);
  const std::optional<Point> side = leader ? leader->open_side() : std::nullopt;
  if (!leader || !side) return std::nullopt;
  Gait gait{.locators = {{ground.leader, leader->locator}}, .goal = control.plane};
  double reach = 1;
  while (reach < longest_report && leader->gets(2 * reach * side->x, 2 * reach * side->y))
    reach *= 2;
  gait.cell = std::max(1.0, std::floor(reach / cells_in_a_report));
  while (gait.period < TrialGround::longest_period &&
         !leader->gets(gait.cell * side->x, gait.cell * side->y, gait.period))
    gait.period *= 2;
  gait.ticks = gait.period;
  std::vector<Way> slanted;
  for (std::size_t way = 0; way < control.ways.size(); ++way) {
    const Way each{leader->here, tilt_of(way, 0), tilt_of(way, 1)};
    (each.dx != 0 && each.dy != 0 ? slanted : gait.ways).push_back(each);
  }
  if (std::ranges::any_of(slanted, [&](const Way& way) { return leader->gets(way.dx, way.dy); }))
    gait.ways.insert(gait.ways.end(), slanted.begin(), slanted.end());
  if (const auto second = ground.executor.cast().second()) {
    if (const auto theirs = find_reporter(ground, control, *second))
      gait.locators[*second] = theirs->locator;
  }
  for (const auto& [player, locator] : gait.locators)
    gait.restless.insert(locator.axes.begin(), locator.axes.end());
  return gait;
}

}  // namespace cairn::explore
