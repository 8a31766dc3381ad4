// How often each item and rarity falls in a run of drops.
#pragma once

#include "harness/odds/chosen_tables.hpp"

namespace cairn {

struct DropCounts {
  std::int64_t drops = 0;
  std::int64_t nothing = 0;
  std::map<std::string, std::int64_t> items;
  std::map<std::string, std::int64_t> quantities;
  std::map<std::string, std::int64_t> rarities;
  CAIRN_FIELDS(drops, nothing, items, quantities, rarities)
};

DropCounts count_drops(const ChosenTables& chosen, const RollPlan& plan, Seed seed);

}  // namespace cairn
