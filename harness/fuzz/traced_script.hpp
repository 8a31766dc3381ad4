// A script that can be cut about, because its ids are known by their origins too.
#pragma once

#include "harness/fuzz/performance.hpp"

namespace cairn {

struct TracedCue {
  Tick tick = 0;
  Action action;
  std::vector<Origin> origins{};  // By the places of its arguments.

  // With each id replaced by that run's of the same origin.
  Action action_for(const Performance& performance) const;
};

struct TracedScript {
  std::vector<TracedCue> cues;
  Tick ticks = 0;

  Script plain() const;
  // Plays on from the tick `begin` until the tick `end`.
  void follow(Performance& performance, Tick begin, Tick end) const;
  // The actions of the ticks that go are dropped, or else all fall in one tick.
  TracedScript without_time(Tick begin, Tick end, bool keep_actions) const;

  auto size() const { return std::pair(cues.size(), ticks); }
};

}  // namespace cairn
