// A snapshot comes from a file, so the rules may rely on it only once it has been checked.
#pragma once

#include "sim/cave/state.hpp"
#include "sim/cave/world.hpp"

namespace cairn::cave {

// Throws Error for a state that would take the rules out of bounds.
void check_snapshot(const State& state, const Cave& cave);

}  // namespace cairn::cave
