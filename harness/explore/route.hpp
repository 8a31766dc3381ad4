// A run's way so far: its accepted actions, and the milestones that it passed.
#pragma once

#include "harness/explore/archive.hpp"
#include "harness/run/test_case.hpp"

namespace cairn {

struct Route {
  Script script{};
  std::vector<Passed> passed{};
  std::vector<Tick> barren{};
  std::vector<Span> detours{};

  static Route of(const Trail& trail, Tick ticks);
  Trail to_trail(const Trailhead& head) const;
  Route until(Tick ticks) const& { return Route(*this).until(ticks); }
  Route until(Tick ticks) &&;
  // Without its barren ticks and detours, unless a timer may have counted them.
  Route hurried() const;
};

// The follower does the same as the leader, in the same tick, wherever `follows` says so.
Script with_a_follower(const Script& script, std::uint32_t leader, std::uint32_t follower,
                       const std::function<bool(const TimedAction&)>& follows);

}  // namespace cairn
