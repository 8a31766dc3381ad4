// The built-in games with all that the harness can do for them.
#pragma once

#include "harness/kit.hpp"

namespace cairn {

Kit full_cave_kit();
Kit full_mine_kit();

}  // namespace cairn
