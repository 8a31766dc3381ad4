// An item as players hold it. It stores all that it rolled, so no change of a pack alters it.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

#include "sim/core/fields.hpp"

namespace cairn::loot {

// Alphabetical, which is the order in which base stats are rolled.
enum class Stat {
  armor,
  attack_speed,
  damage,
  detect_radius,
  extract_speed,
  heal,
  max_health,
  move_speed
};
constexpr auto names_of(Stat /*tag*/) {
  return std::to_array<std::string_view>({"armor", "attack_speed", "damage", "detect_radius",
                                          "extract_speed", "heal", "max_health", "move_speed"});
}
constexpr std::size_t stat_count = names_of(Stat{}).size();

enum class Slot { weapon, head, chest, hands, feet, trinket, consumable, material };
constexpr auto names_of(Slot /*tag*/) {
  return std::to_array<std::string_view>(
      {"weapon", "head", "chest", "hands", "feet", "trinket", "consumable", "material"});
}
constexpr std::size_t gear_slot_count = 6;
constexpr bool is_gear(Slot slot) { return slot <= Slot::trinket; }

enum class Rarity { common, uncommon, rare, epic, unique };
constexpr auto names_of(Rarity /*tag*/) {
  return std::to_array<std::string_view>({"common", "uncommon", "rare", "epic", "unique"});
}

enum class ItemId : std::int32_t {};

struct Affix {
  std::string affix_id;
  Stat stat{};
  int tier = 0;
  int value = 0;
  CAIRN_FIELDS(affix_id, stat, tier, value)

  bool operator==(const Affix&) const = default;
};

struct Item {
  ItemId instance_id{};
  std::string def_id;
  std::string name;
  Rarity rarity{};
  int item_level = 1;
  std::map<Stat, int> base;
  std::vector<Affix> affixes;
  int quantity = 1;
  CAIRN_FIELDS(instance_id, def_id, name, rarity, item_level, base, affixes, quantity)
};

// Base and affixes together.
int stat_of(const Item& item, Stat stat);

// Whether an item from outside the run has values that a pack could have given it.
bool within_limits(const Item& item);

}  // namespace cairn::loot
