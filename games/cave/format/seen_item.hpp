// Items as loot events show them, whichever game made the events.
#pragma once

#include "sim/loot/item.hpp"

namespace cairn {

// Ids may be numbers or text. Zero means none.
std::int64_t key_of(const Value& id);

struct SeenItem {
  std::int64_t id = 0;
  loot::Item item;
  bool known_words = true;  // Its rarity and stats are those of the pack format.
};

SeenItem read_seen_item(const Value& value);

// Whether two items would do the same for a player, and so may share a stack.
bool same_rolls(const loot::Item& a, const loot::Item& b);
// Whether all that must never change about an instance is equal.
bool unchanged(const loot::Item& a, const loot::Item& b);

// "#31 iron_sword"
std::string label(std::int64_t id, const loot::Item& item);

}  // namespace cairn
