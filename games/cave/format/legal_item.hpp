// Could the pack have made this item?
#pragma once

#include "sim/loot/pack.hpp"

namespace cairn {

// What is wrong with a fresh item of this definition, or empty.
std::string flaw_in(const loot::Item& item, const loot::ItemDef& definition,
                    const loot::Pack& pack);

}  // namespace cairn
