#include "harness/odds/drop_counts.hpp"

namespace cairn {
namespace {

DropCounts count_described(const RunRoller& roller, Seed seed) {
  DropCounts counts;
  roller(seed, [&](const std::string& /*step*/, const List& items, const Draws& /*draws*/) {
    ++counts.drops;
    counts.nothing += items.empty() ? 1 : 0;
    for (const Value& item : items) {
      ++counts.items[item["def_id"].text()];
      counts.quantities[item["def_id"].text()] += item["quantity"].integer();
      if (!item["rarity"].is_null()) ++counts.rarities[item["rarity"].text()];
    }
  });
  return counts;
}

DropCounts count_made(const QuickRoller& roller, const Model& model, Seed seed) {
  DropCounts counts;
  std::vector<std::int64_t> items(model.items.size());
  std::vector<std::int64_t> quantities(model.items.size());
  std::vector<std::int64_t> rarities(model.rarities.size());
  roller(seed, [&](const std::vector<Made>& drop) {
    ++counts.drops;
    counts.nothing += drop.empty() ? 1 : 0;
    for (const Made& made : drop) {
      ++items[made.item];
      quantities[made.item] += made.quantity;
      ++rarities[made.rarity];
    }
  });
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i] == 0) continue;
    counts.items[model.items[i].id] = items[i];
    counts.quantities[model.items[i].id] = quantities[i];
  }
  for (std::size_t i = 0; i < rarities.size(); ++i) {
    if (rarities[i] > 0) counts.rarities[std::string(model.rarities[i])] = rarities[i];
  }
  return counts;
}

}  // namespace

DropCounts count_drops(const ChosenTables& chosen, const RollPlan& plan, Seed seed) {
  const QuickRoller quick = chosen.tables->quick_roller(plan, chosen.conditions);
  return quick ? count_made(quick, chosen.tables->model(chosen.conditions), seed)
               : count_described(chosen.tables->roller(plan, chosen.conditions), seed);
}

}  // namespace cairn
