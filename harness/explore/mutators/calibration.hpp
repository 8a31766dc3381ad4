// Much that looks like a target is a coincidence: the action only came in the tick of a timer, or
// before a look at what others had done. Those would draw mutators as if they were rare.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

// It goes to the end of the entry's way. False if its target does not come of its last action.
bool return_to_its_target(const Context& context, const Entry& entry);

}  // namespace cairn::explore
