#include "harness/odds/sample.hpp"

#include "recorder/log/seed.hpp"

namespace cairn {

std::vector<ItemCounts> sample_drops(const LootTables& tables, std::size_t table,
                                     const Conditions& conditions, std::int64_t drops, Seed seed) {
  const Sampler sampler = tables.sampler(table, conditions);
  std::vector<ItemCounts> counts(tables.model(conditions).items.size());
  std::vector<std::int64_t> in_this_drop(counts.size());
  std::vector<Made> drop;
  for (std::int64_t i = 0; i < drops; ++i) {
    drop.clear();
    sampler(derive_seed(seed, static_cast<std::uint64_t>(i), tables.seed_bits()), drop);
    for (const Made& made : drop) {
      in_this_drop[made.item] += made.quantity;
      ++counts[made.item].made[made.rarity][made.affixes];
    }
    for (const Made& made : drop) {
      const std::int64_t quantity = std::exchange(in_this_drop[made.item], 0);
      counts[made.item].drops += quantity > 0 ? 1 : 0;
      counts[made.item].quantity += quantity;
      if (quantity > 0) ++counts[made.item].drops_by_quantity[quantity];
    }
  }
  return counts;
}

}  // namespace cairn
