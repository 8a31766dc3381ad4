#include "harness/odds/loot_tables.hpp"

#include "harness/extras.hpp"
#include "sim/core/text.hpp"

namespace cairn {

std::unique_ptr<LootTables> load_tables(const Kit& kit, const Files& pack,
                                        const std::string& folder) {
  if (!extras_of(kit).tables)
    fail("the game {} has no loot tables that cairn can read", quote(kit.name));
  Problems problems(folder);
  auto tables = extras_of(kit).tables(pack, problems);
  problems.throw_errors();
  return tables;
}

}  // namespace cairn
