// One roll of a loot table.
#pragma once

#include "sim/mine/mulberry.hpp"
#include "sim/mine/pack.hpp"

namespace cairn::mine {

struct Find {
  std::size_t item = 0;
  int quantity = 1;
};

// Luck lowers the weight of `none`.
std::int64_t weight_with_luck(const LootRow& row, std::int64_t luck);

std::optional<Find> roll_loot(const Pack& pack, const LootTable& table, std::int64_t luck,
                              Mulberry& generator, Draws* account = nullptr);

// An item as events show it.
Value item_value(const ItemDef& item, std::int64_t quantity, Language language);

}  // namespace cairn::mine
