#include "harness/view/reel.hpp"

#include <cmath>

namespace cairn {
namespace {

constexpr double tolerance_px = 2;

}  // namespace

void Reel::Path::bend_at(const Spot& spot) {
  const Spot before =
      std::exchange(bend, {spot.tick, {std::round(spot.at[0]), std::round(spot.at[1])}});
  steps.insert(steps.end(), {bend.tick - before.tick, std::lround(bend.at[0] - before.at[0]),
                             std::lround(bend.at[1] - before.at[1])});
  least_speed.fill(-HUGE_VAL);
  most_speed.fill(HUGE_VAL);
}

bool Reel::Path::reaches(const Spot& spot) {
  const auto ticks = static_cast<double>(spot.tick - bend.tick);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    const double speed = (spot.at[axis] - bend.at[axis]) / ticks;
    if (speed < least_speed[axis] || speed > most_speed[axis]) return false;
    least_speed[axis] = std::max(least_speed[axis], speed - tolerance_px / ticks);
    most_speed[axis] = std::min(most_speed[axis], speed + tolerance_px / ticks);
  }
  return true;
}

void Reel::place(const std::string& body, double x, double y) {
  const Spot spot{tick_, {x, y}};
  Path& path = paths_[body];
  if (path.steps.empty()) {
    path.bend_at(spot);
  } else if (!path.reaches(spot)) {
    path.bend_at(path.last);
    path.reaches(spot);
  }
  path.last = spot;
}

void Reel::note(const std::string& track, const Value& value) {
  List& changes = tracks_[track];
  if (changes.empty() || changes.back() != value) changes.insert(changes.end(), {tick_, value});
}

Value Reel::paths() {
  Object all;
  for (auto& [body, path] : paths_) {
    if (path.last.tick > path.bend.tick) path.bend_at(path.last);
    all.push_back({body, path.steps});
  }
  return all;
}

Value Reel::tracks() const {
  Object all;
  for (const auto& [track, changes] : tracks_) all.push_back({track, changes});
  return all;
}

}  // namespace cairn
