// What an edit of a pack does to the exact odds.
#pragma once

#include "harness/kit/loot_tables.hpp"

namespace cairn {

struct OddsChange {
  std::string table;
  std::string def_id;
  int level = 1;
  double chance_before = 0;
  double chance_after = 0;
  double expected_before = 0;
  double expected_after = 0;
  bool rarities_changed = false;
  CAIRN_FIELDS(table, def_id, level, chance_before, chance_after, expected_before, expected_after,
               rarities_changed)
};

struct OddsChanges {
  std::vector<OddsChange> changes;
  std::vector<std::string> too_large;  // Tables that are past the limit of exact computation.
  CAIRN_FIELDS(changes, too_large)
};

// With `every_level`, each item of each table is reported at the lowest level where it differs.
OddsChanges compare_odds(const LootTables& before, const LootTables& after, Conditions conditions,
                         bool every_level);

}  // namespace cairn
