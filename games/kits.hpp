// The kits of the built-in games, as far as they need nothing but the sim.
#pragma once

#include "harness/kit.hpp"

namespace cairn {

Kit cave_kit();
Kit mine_kit();

// Made from data/ by the build.
Files cave_pack();
Files mine_pack();

}  // namespace cairn
