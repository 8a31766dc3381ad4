// An action with one value changed.
#pragma once

#include "recorder/stock.hpp"
#include "sim/core/action.hpp"

namespace cairn {

// With each of the values that bugs hide behind, in an argument or within a payload.
std::vector<Action> variants_of(const Action& action, const Verb& verb, const Stock* stock);
// With a one for any of its numbers, which anyone who can do it at all can afford.
std::vector<Action> modest_variants_of(const Action& action, const Verb& verb);

}  // namespace cairn
