// Coverage for a game that is linked in, and was compiled with -fsanitize-coverage=trace-pc.
#pragma once

#include "harness/kit.hpp"

namespace cairn {

// Or else it notes how to build for that.
void offer_linked_coverage(Kit& kit);

}  // namespace cairn
