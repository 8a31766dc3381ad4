// Items in words, as loot events hold them in their fields `item` and `items`.
#pragma once

#include "sim/core/value.hpp"

namespace cairn {

// "#31 Iron Sword (common, level 4)"
std::string describe_item(const Value& item);
// "damage 14; sharp: damage +2 (tier 1)"
std::string describe_rolls(const Value& item);
// Goods and items name these differently.
const Value& item_id(const Value& item);
const Value& item_kind(const Value& item);
const Value& item_count(const Value& item);
// Its id or, if it has none, its kind.
std::string item_key(const Value& item);

}  // namespace cairn
