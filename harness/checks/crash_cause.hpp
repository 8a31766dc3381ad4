// What tells one crash from another, whatever the game's language.
#pragma once

#include <string>
#include "harness/process/workers.hpp"

namespace cairn {

// How it ended, the line of its last words that names the fault, and the nearest place in the
// source. Numbers and quoted text are left out, as they differ from one crash of a kind to the
// next.
std::string crash_cause(const WorkerFailure& failure);

}  // namespace cairn
