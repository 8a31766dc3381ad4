#include "harness/odds/verify_odds.hpp"

#include <algorithm>
#include "harness/odds/exact.hpp"
#include "harness/odds/odds.hpp"
#include "harness/odds/sample.hpp"

namespace cairn {
namespace {

// No drop of the table gives more of the item.
double most_of(std::size_t item, std::size_t table, const Model& model,
               std::map<std::size_t, double>& known) {
  if (known.contains(table)) return known.at(table);
  double most = 0;
  for (const Model::Row& row : model.tables[table].rows) {
    if (row.item == item) most = std::max<double>(most, row.quantity.max);
    if (row.table) most = std::max(most, most_of(item, *row.table, model, known));
  }
  return known[table] = most * model.tables[table].rolls.max;
}

std::int64_t sum_of(const std::map<std::size_t, std::int64_t>& counts) {
  std::int64_t sum = 0;
  for (const auto& each : counts) sum += each.second;
  return sum;
}

// Rarities and affix counts are pooled over the items, which gives their tests more power.
class Pools {
 public:
  Pools(const LootTables& tables, const Model& model, int level)
      : tables_(tables), model_(model), level_(level) {}

  void add(std::size_t item, ItemCounts counts) {
    std::int64_t made = 0;
    for (const auto& each : counts.made) made += sum_of(each.second);
    for (std::size_t rarity = 0; made > 0 && rarity < model_.rarities.size(); ++rarity) {
      const double share = rarity_share(model_.items[item], rarity);
      const std::int64_t of_rarity = sum_of(counts.made[rarity]);
      add(fmt::format("items that are {}", model_.rarities[rarity]), made, of_rarity, share);
      if (of_rarity > 0) add_affixes({item, 1, rarity}, counts.made[rarity]);
    }
  }

  void append_to(std::vector<CountTest>& tests) const {
    for (const auto& [what, trials] : pools_) tests.push_back(trials.test(what));
  }

 private:
  void add_affixes(const Made& like, std::map<std::size_t, std::int64_t> counts) {
    std::vector<double> chances = tables_.affix_counts(like, level_);
    if (chances.empty()) return;
    chances.resize(std::max(chances.size(), counts.rbegin()->first + 1));
    for (std::size_t affixes = 0; affixes < chances.size(); ++affixes) {
      add(fmt::format("{} items with {} affixes", model_.rarities[like.rarity], affixes),
          sum_of(counts), counts[affixes], chances[affixes]);
    }
  }

  // What is certain or impossible matters only if it went otherwise, and then stands alone.
  void add(const std::string& what, std::int64_t count, std::int64_t hits, double chance) {
    if (chance > 0 && chance < 1) return pools_[what].add(count, hits, chance);
    if (hits != (chance > 0 ? count : 0))
      pools_[what + (chance > 0 ? ", as all must" : ", as none can")].add(count, hits, chance);
  }

  const LootTables& tables_;
  const Model& model_;
  int level_;
  std::map<std::string, Trials> pools_;
};

}  // namespace

OddsFit verify_odds(const LootTables& tables, std::string_view table, const Conditions& conditions,
                    std::int64_t drops, Seed seed) {
  const Model model = tables.model(conditions);
  const std::size_t place = model.tables.require("table", table);
  std::optional<ExactOdds> exact = exact_odds(model, place);
  if (!exact)
    fail(
        "the odds of {} are past the limit of exact computation, so there is nothing to verify "
        "against",
        table);
  const std::vector<ItemCounts> sample = sample_drops(tables, place, conditions, drops, seed);
  std::vector<CountTest> tests;
  Pools pools(tables, model, conditions.level);
  for (std::size_t item = 0; item < sample.size(); ++item) {
    const ItemCounts& counts = sample[item];
    if (counts.drops == 0 && !exact->items.contains(item)) continue;
    const ExactItem& odds = exact->items[item];
    tests.push_back(
        test_count("drops with " + model.items[item].id, counts.drops, drops, odds.chance.value));
    if (odds.expected.fraction != odds.chance.fraction) {
      std::map<std::int64_t, std::int64_t> quantities = counts.drops_by_quantity;
      quantities[0] = drops - counts.drops;
      std::map<std::size_t, double> known;
      tests.push_back(test_mean("quantity of " + model.items[item].id, quantities,
                                odds.expected.value, most_of(item, place, model, known)));
    }
    pools.add(item, counts);
  }
  pools.append_to(tests);
  return judge(tests);
}

}  // namespace cairn
