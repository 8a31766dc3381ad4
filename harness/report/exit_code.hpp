// What the program's exit codes mean.
#pragma once

#include <algorithm>

namespace cairn {

enum class Exit { ok, finding, cannot, damaged };

// Of several inputs' codes, 1 outranks 2, which outranks 3.
constexpr Exit worse(Exit a, Exit b) {
  return a == Exit::ok || b == Exit::ok ? std::max(a, b) : std::min(a, b);
}

}  // namespace cairn
