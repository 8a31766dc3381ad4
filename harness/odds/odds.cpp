#include "harness/odds/odds.hpp"

#include <cmath>
#include <numeric>

#include "harness/odds/exact.hpp"
#include "harness/odds/sample.hpp"
#include "harness/odds/statistics.hpp"

namespace cairn {
namespace {

constexpr std::int64_t drops_to_sample = 100'000;

void gather_items(const Model& model, std::size_t table, std::set<std::size_t>& tables,
                  std::set<std::size_t>& items) {
  if (!tables.insert(table).second) return;
  for (const Model::Row& row : model.tables[table].rows) {
    if (row.item) items.insert(*row.item);
    if (row.table) gather_items(model, *row.table, tables, items);
  }
}

std::optional<std::int64_t> drops_for(double wanted, double chance) {
  const double drops =
      chance >= 1 ? 1 : std::ceil(std::log1p(-wanted) / std::log1p(-chance) - 1e-9);
  return drops < 1e18 ? std::optional(static_cast<std::int64_t>(drops)) : std::nullopt;
}

void derive_the_rest(ItemOdds& odds, const Model& model, const Model::Item& item) {
  odds.expected_value = odds.expected * static_cast<double>(item.value);
  if (odds.chance <= 0) return;
  for (std::size_t rarity = 0; rarity < model.rarities.size(); ++rarity) {
    if (item.rarity_weights[rarity] > 0)
      odds.rarities[std::string(model.rarities[rarity])] = rarity_share(item, rarity);
  }
  odds.one_in = 1 / odds.chance;
  odds.drops_for_50 = drops_for(0.5, odds.chance);
  odds.drops_for_95 = drops_for(0.95, odds.chance);
}

}  // namespace

TableOdds table_odds(const LootTables& tables, std::string_view table,
                     const Conditions& conditions) {
  const Model model = tables.model(conditions);
  const std::size_t place = model.tables.require("table", table);
  std::optional<ExactOdds> exact = exact_odds(model, place);
  TableOdds odds{std::string(table), exact.has_value(), exact ? 0 : drops_to_sample};
  const std::vector<ItemCounts> sample =
      sample_drops(tables, place, conditions, odds.sampled_drops, 0);
  std::set<std::size_t> met;
  std::set<std::size_t> named;
  gather_items(model, place, met, named);
  for (const std::size_t item : named) {
    ItemOdds& each = odds.items.emplace_back(ItemOdds{model.items[item].id});
    if (exact) {
      each.chance = exact->items[item].chance.value;
      each.fraction = exact->items[item].chance.fraction;
      each.expected = exact->items[item].expected.value;
    } else {
      each.chance = static_cast<double>(sample[item].drops) / drops_to_sample;
      each.interval = chance_interval(sample[item].drops, drops_to_sample);
      each.expected = static_cast<double>(sample[item].quantity) / drops_to_sample;
    }
    derive_the_rest(each, model, model.items[item]);
    odds.expected_value += each.expected_value;
  }
  return odds;
}

double rarity_share(const Model::Item& item, std::size_t rarity) {
  const std::vector<std::int64_t>& weights = item.rarity_weights;
  return static_cast<double>(weights.at(rarity)) /
         static_cast<double>(std::accumulate(weights.begin(), weights.end(), std::int64_t{0}));
}

}  // namespace cairn
