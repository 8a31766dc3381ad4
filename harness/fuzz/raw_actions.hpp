// Actions made from nothing but what a game declares of its verbs.
#pragma once

#include "harness/fuzz/performance.hpp"
#include "harness/fuzz/whim.hpp"

namespace cairn {

// Each argument is uniform in its declared range.
Action uniform_action(const GameInfo& info, std::uint32_t verb, std::uint32_t player, Whim& whim);
// Mostly that, with ids that have been seen, but now and then a value at or far past a limit.
Action raw_action(const Performance& performance, std::uint32_t verb, std::uint32_t player,
                  Whim& whim);

// Adds the last action again, twice over, or as another player's.
void add_echo(Performance& performance, std::uint32_t other_player, Whim& whim);

}  // namespace cairn
