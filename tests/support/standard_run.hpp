// The workload of docs/performance.md.
#pragma once

#include "harness/run/loaded_game.hpp"

namespace cairn::test {

struct Workload {
  int players = 8;
  int enemies = 5;
  Tick ticks = 12'000;
};

// The first cave, with this many enemies spread over it, in which nobody dies or gets out.
LoadedGame standard_game(const Workload& workload);
// In each tick, each player turns or stops with a chance of 0.15, and attacks with one of 0.05.
std::unique_ptr<Actor> standard_players(const Workload& workload);
// The bytes of its log.
std::string standard_log(const Workload& workload);

}  // namespace cairn::test
