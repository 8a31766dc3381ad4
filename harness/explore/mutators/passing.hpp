// Finds how goods get from one player to another: by one action, or by one of each.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

// From where the run is. If it gives false, the run may be anywhere.
bool pass_on(const Context& context, const Goods& goods, std::uint32_t giver, std::uint32_t taker);

}  // namespace cairn::explore
