// Counts of what many real drops gave, each in a fresh run.
#pragma once

#include "harness/kit/loot_tables.hpp"

namespace cairn {

struct ItemCounts {
  std::int64_t drops = 0;  // With at least one.
  std::int64_t quantity = 0;
  std::map<std::int64_t, std::int64_t> drops_by_quantity;
  // Rarity -> number of affixes -> items.
  std::map<std::size_t, std::map<std::size_t, std::int64_t>> made;
};

// By the items' places in the model.
std::vector<ItemCounts> sample_drops(const LootTables& tables, std::size_t table,
                                     const Conditions& conditions, std::int64_t drops, Seed seed);

}  // namespace cairn
