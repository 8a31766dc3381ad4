// The draws that a game's generator has traced in one tick, and where two lists of them part.
#pragma once

#include "sim/core/events.hpp"

namespace cairn {

List traced_draws(const Events& events);
// "draw 3 of the tick: 17 at loot.py:40 != 90 at shop.py:12", or empty if there is none.
std::string first_differing_draw(const List& left, const List& right);

}  // namespace cairn
