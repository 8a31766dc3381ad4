// The real roller against the exact odds: a wrong weight replays perfectly, and shows only here.
#pragma once

#include "harness/kit/loot_tables.hpp"
#include "harness/odds/statistics.hpp"

namespace cairn {

OddsFit verify_odds(const LootTables& tables, std::string_view table, const Conditions& conditions,
                    std::int64_t drops, Seed seed);

}  // namespace cairn
