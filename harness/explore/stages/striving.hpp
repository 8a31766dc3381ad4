// Gets an action accepted, by first doing what lifts each reason for which it is rejected.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

// The flag is set for the first guess, and for the first after each remedy.
using Wish = std::function<Guess(bool is_first)>;

// Each is true if the last accepted action is the one that was wanted.

bool strive(const Context& context, const Wish& wish, std::int64_t steps);
// That very action.
bool insist_on(const Context& context, const Action& action, std::int64_t steps);
// Where no remedy is known, it takes other arguments.
bool strive_for(const Context& context, const Action& action, std::int64_t steps);
// Any verb to its taste, and the rarer the sooner.
bool strive_for_something(const Context& context, std::uint32_t player,
                          const Generator::Taste& taste);

}  // namespace cairn::explore
