// How many affixes an item ends up with, given that groups and types can run out.
#pragma once

#include "sim/loot/pack.hpp"

namespace cairn::cave {

// The chance of each number; empty if there are too many ways to go through.
std::vector<double> affix_count_odds(const loot::Pack& pack, const loot::ItemDef& item,
                                     loot::Rarity rarity, int level);

}  // namespace cairn::cave
