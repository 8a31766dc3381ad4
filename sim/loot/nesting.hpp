// Checks on tables within tables: no loop, and a bound on depth and on the picks of one drop.
#pragma once

#include "sim/loot/pack.hpp"

namespace cairn::loot {

// Also sets each table's `most_picks`.
void check_nesting(Catalog<Table>& tables, Problems& problems);

}  // namespace cairn::loot
