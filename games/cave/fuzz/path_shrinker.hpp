// Short ways through the cave, for the shrinker.
#pragma once

#include "harness/kit/planner.hpp"

namespace cairn::cave {

const PathShrinker& path_shrinker();

}  // namespace cairn::cave
