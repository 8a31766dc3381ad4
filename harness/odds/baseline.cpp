#include "harness/odds/baseline.hpp"

#include "harness/odds/exact.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

struct Entry {
  ExactItem odds;
  std::vector<std::int64_t> rarity_weights;
};

using ById = std::map<std::string, Entry>;

// A table that a pack lacks gives nothing.
std::optional<ById> odds_by_id(const Model& model, const std::string& table) {
  const auto place = model.tables.place_of(table);
  const auto exact = place ? exact_odds(model, *place) : ExactOdds{};
  if (!exact) return std::nullopt;
  ById odds;
  for (const auto& [item, each] : exact->items)
    odds[model.items[item].id] = {each, model.items[item].rarity_weights};
  return odds;
}

void compare_table(ById before, ById after, const std::string& table, int level,
                   std::map<std::pair<std::string, std::string>, OddsChange>& found) {
  for (const auto& each : before) after[each.first];
  for (const auto& [id, now] : after) {
    const Entry& was = before[id];
    const bool rarities = !was.rarity_weights.empty() && !now.rarity_weights.empty() &&
                          was.rarity_weights != now.rarity_weights;
    if (!rarities && was.odds.chance.fraction == now.odds.chance.fraction &&
        was.odds.expected.fraction == now.odds.expected.fraction)
      continue;
    found.try_emplace({table, id},
                      OddsChange{table, id, level, was.odds.chance.value, now.odds.chance.value,
                                 was.odds.expected.value, now.odds.expected.value, rarities});
  }
}

}  // namespace

OddsChanges compare_odds(const LootTables& before, const LootTables& after, Conditions conditions,
                         bool every_level) {
  std::set<std::string> tables;
  std::set<int> levels{conditions.level};
  for (const Model& model : {before.model(conditions), after.model(conditions)}) {
    for (const Model::Table& table : model.tables) tables.insert(table.id);
    for (const Model::Item& item : model.items)
      levels.insert(every_level ? std::max(item.min_level, 1) : conditions.level);
  }
  OddsChanges result;
  std::map<std::pair<std::string, std::string>, OddsChange> found;
  for (const int level : levels) {
    conditions.level = level;
    const Model was = before.model(conditions);
    const Model now = after.model(conditions);
    for (const std::string& table : tables) {
      if (contains(result.too_large, table)) continue;
      const auto old_odds = odds_by_id(was, table);
      const auto new_odds = old_odds ? odds_by_id(now, table) : std::nullopt;
      new_odds ? compare_table(*old_odds, *new_odds, table, level, found)
               : result.too_large.push_back(table);
    }
  }
  for (auto& each : found) result.changes.push_back(std::move(each.second));
  return result;
}

}  // namespace cairn
