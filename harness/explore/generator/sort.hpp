// A sort of action is a verb, with its only number or its first name if that has few values, or
// else with an example of its payload.
#pragma once

#include "harness/explore/generator/stems.hpp"
#include "sim/core/value.hpp"

namespace cairn::explore {

struct Sort {
  Feature feature = 0;
  std::uint32_t verb = 0;
  std::optional<std::size_t> place{};
  Value value{};
  Feature name = 0;  // That value, if it is a name.
  Stems stems{};     // Of its verb and that value.
};

}  // namespace cairn::explore
