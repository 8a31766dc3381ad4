// How the cave is fuzzed.
#pragma once

#include "harness/kit/planner.hpp"

namespace cairn::cave {

const Planner& planner();

}  // namespace cairn::cave
