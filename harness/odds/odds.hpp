// What a designer asks of one table.
#pragma once

#include "harness/kit/loot_tables.hpp"

namespace cairn {

struct ItemOdds {
  std::string def_id;
  double chance = 0;                         // Of at least one in a drop.
  double expected = 0;                       // Quantity.
  std::map<std::string, double> rarities{};  // Shares of those that drop.
  std::string fraction{};                    // The chance, if it is exact.
  std::vector<double> interval{};            // Its 95% interval, if it is sampled.
  double expected_value = 0;
  std::optional<double> one_in{};
  std::optional<std::int64_t> drops_for_50{};
  std::optional<std::int64_t> drops_for_95{};
  CAIRN_FIELDS(def_id, chance, expected, rarities, fraction, interval, expected_value, one_in,
               drops_for_50, drops_for_95)
};

struct TableOdds {
  std::string table;
  bool exact = true;
  std::int64_t sampled_drops = 0;
  double expected_value = 0;
  std::vector<ItemOdds> items{};  // All that the table names, at any depth, in the pack's order.
  CAIRN_FIELDS(table, exact, sampled_drops, expected_value, items)
};

TableOdds table_odds(const LootTables& tables, std::string_view table,
                     const Conditions& conditions);

// The share of a rarity among the copies of an item.
double rarity_share(const Model::Item& item, std::size_t rarity);

}  // namespace cairn
