// The invariants of the cave.
#pragma once

#include "harness/kit/checker.hpp"

namespace cairn::cave {

Checkers make_checkers(const Run& run);

}  // namespace cairn::cave
