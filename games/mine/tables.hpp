// The mine's loot tables, for `roll`, `odds` and `seeds`.
#pragma once

#include "harness/kit/loot_tables.hpp"

namespace cairn::mine {

std::unique_ptr<LootTables> make_tables(const Files& pack, Problems& problems);

}  // namespace cairn::mine
