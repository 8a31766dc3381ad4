// An action's arguments as values.
#pragma once

#include <span>

#include "recorder/stock.hpp"
#include "sim/core/action.hpp"

namespace cairn {

bool names_a_thing(const Verb& verb);
// Null for a text that is left out.
Value argument_of(const Action& action, std::size_t place, ArgumentKind kind);
// False if the argument cannot hold such a value.
bool set_argument(Action& action, std::size_t place, ArgumentKind kind, const Value& value);

// What that player holds; nothing in a game without holdings.
std::span<const Lot> lots_of(const Stock* stock, std::uint32_t player);

}  // namespace cairn
