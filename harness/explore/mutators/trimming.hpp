// A way is found with all that was tried before. This rids it of most of that. What the shorter
// ways show is news as ever, and takes the place of the longer ones.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

// A long way is not played at all if its last actions will do.
void trim_way(const Context& context, const Entry& entry);

}  // namespace cairn::explore
