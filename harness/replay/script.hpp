// A run's actions, held in memory.
#pragma once

#include <functional>

#include "harness/subject.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

struct Cue {
  Tick tick = 0;
  Action action;
};

struct Script {
  std::vector<Cue> cues;  // In the order of the log.
  Tick ticks = 0;

  void add_tick(std::span<const Action> actions);
  // Calls `play` with the actions of each tick, until it gives false.
  void each_tick(const std::function<bool(Tick, std::span<const Action>)>& play) const;
};

// The rest of a log, with today's verbs.
Script read_script(LogReader& log, const Subject& subject);

}  // namespace cairn
