// The invariants of the mine.
#pragma once

#include "harness/kit/checker.hpp"

namespace cairn::mine {

Checkers make_checkers(const Run& run);

}  // namespace cairn::mine
