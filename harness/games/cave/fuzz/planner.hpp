// How the cave is fuzzed.
#pragma once

#include "harness/fuzz/plan.hpp"

namespace cairn::cave {

const Planner& planner();

}  // namespace cairn::cave
