// What a rule answers to an action.
#pragma once

#include <string_view>

namespace cairn {

// Why an action cannot be done, or empty if it was done.
using Refusal = std::string_view;
constexpr Refusal done;

}  // namespace cairn
