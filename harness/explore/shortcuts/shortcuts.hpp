// Makes a long run small by what it shows of the game: it cuts out stretches that end as they
// began, and has the players walk straight from each deed to the next.
#pragma once

#include "harness/shrink/shrink.hpp"

namespace cairn::explore {

// It first shrinks the run roughly, and studies it in a worker. The result comes before the
// shrinker's own passes.
Simplify shortcuts_for(const Kit& kit, Counterexample& found, const Where& where,
                       const WorkerOptions& workers);

}  // namespace cairn::explore
