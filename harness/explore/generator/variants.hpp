// An action with one value changed.
#pragma once

#include "harness/explore/chance.hpp"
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
// With 1 for each number that may be an amount.
Action modest(Action action, const Verb& verb);
// With the most that its widest number may be, half of that, and so on while it is more than now.
std::vector<Action> greedier(const Action& action, const Verb& verb);
// With each power of two, from the largest down, for one of the numbers that may be an amount.
std::vector<Action> in_halving_amounts(const Action& action, const Verb& verb, FuzzRandom& random);
// With one of these for any of its numbers or names.
std::vector<Action> variants_with(const Action& action, const Verb& verb,
                                  const std::vector<std::int64_t>& numbers,
                                  const std::vector<std::string>& names);

}  // namespace cairn::explore
