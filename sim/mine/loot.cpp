#include "sim/mine/loot.hpp"

#include <algorithm>

namespace cairn::mine {

std::int64_t weight_with_luck(const LootRow& row, std::int64_t luck) {
  return row.item ? row.weight : std::max<std::int64_t>(row.weight - luck, 0);
}

std::optional<Find> roll_loot(const Pack& pack, const LootTable& table, std::int64_t luck,
                              Mulberry& generator, Draws* account) {
  Dice dice(generator, account);
  const auto weight_of = [&](std::size_t i) { return weight_with_luck(table.rows[i], luck); };
  const std::size_t chosen =
      dice.choose(table.id, table.rows.size(), weight_of, [&](std::size_t i) {
        const auto item = table.rows[i].item;
        return DrawRow{item ? pack.items[*item].id : "none", weight_of(i),
                       weight_of(i) == 0 ? "luck took all its weight" : ""};
      });
  if (chosen == table.rows.size()) return std::nullopt;
  const LootRow& row = table.rows[chosen];
  if (!row.item) return std::nullopt;
  ++dice.depth;
  return Find{*row.item, dice.between(row.count, "count")};
}

Value item_value(const ItemDef& item, std::int64_t quantity, Language language) {
  return Object{{"def_id", item.id}, {"name", item.name_in(language)}, {"quantity", quantity}};
}

}  // namespace cairn::mine
