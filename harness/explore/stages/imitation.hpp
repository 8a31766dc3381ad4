// Plays a known way again in another run, in which things, values and players may differ.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

// Those ticks of a script. What is rejected is tried after a remedy, or with other values.
void imitate(const Context& context, const Script& script, Tick begin = 0);
// The same, but it gives up at an action that is rejected with all of them.
bool imitate_in_full(const Context& context, const Script& script);

// Each takes the other's part, also where an argument names one of them.
Script recast(const Context& context, Script script, std::uint32_t one, std::uint32_t other);
// That player takes the part of whoever acts last.
Script played_by(const Context& context, std::uint32_t player, const Entry& entry);
// The follower does the same as the leader, in the same tick, wherever `follows` says so.
Script with_a_follower(const Script& script, std::uint32_t leader, std::uint32_t follower,
                       const std::function<bool(const TimedAction&)>& follows = {});

}  // namespace cairn::explore
