// Short ways through the cave, for the shrinker.
#pragma once

#include "harness/fuzz/plan.hpp"

namespace cairn::cave {

const Guide& guide();

}  // namespace cairn::cave
