// A game whose faults are hard to reach. $FAULT names them, separated by commas.
#pragma once

#include "harness/kit.hpp"

namespace cairn {

Kit tower_kit();

}  // namespace cairn
