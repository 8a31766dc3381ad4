// An action may have opened the way for a verb that is seldom accepted. So each such verb is tried
// after each sort of action, and ever less often once it has been.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

// By those who have just acted, and again while one is accepted. Even what has often been tried
// here has the chance `hope`.
void knock(const Context& context, double hope = 0.25);

}  // namespace cairn::explore
