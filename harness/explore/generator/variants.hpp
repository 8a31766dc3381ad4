// An action with one value changed.
#pragma once

#include "harness/explore/observers/owners.hpp"
#include "sim/core/action.hpp"

namespace cairn::explore {

// With each of the values that bugs hide behind, in an argument or within a payload. `held` is
// what its player has.
std::vector<Action> variants_of(const Action& action, const Verb& verb, const OwnLots& held);
// With the next value, or the one before, for an argument that has few: the neighbouring slot.
std::vector<Action> siblings_of(const Action& action, const Verb& verb);
// With what it names in two roles the other way round, and the siblings of that.
std::vector<Action> reversals_of(const Action& action, const Verb& verb);
// With one of these for any of its numbers or names.
std::vector<Action> variants_with(const Action& action, const Verb& verb,
                                  const std::vector<std::int64_t>& numbers,
                                  const std::vector<std::string>& names);

}  // namespace cairn::explore
