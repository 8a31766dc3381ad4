#include "sim/loot/reach.hpp"

#include <algorithm>

#include "sim/core/find.hpp"

namespace cairn::loot {
namespace {

constexpr int never = -1;

// The highest level at which each thing can drop.
struct Reach {
  const Pack& pack;
  std::vector<int> tables = std::vector<int>(pack.tables.size(), never);
  std::vector<int> items = std::vector<int>(pack.items.size(), never);
  std::array<int, gear_slot_count> affixed_slots{never, never, never, never, never, never};

  void visit(std::size_t table, int level) {
    if (tables[table] >= level) return;
    tables[table] = level;
    for (const Entry& entry : pack.tables[table].entries) {
      if (entry.kind == Entry::Kind::table) visit(entry.target, level);
      if (entry.kind == Entry::Kind::item) visit_item(entry.target, level);
    }
  }

  void visit_item(std::size_t place, int level) {
    const ItemDef& item = pack.items[place];
    if (item.min_level > level) return;
    items[place] = std::max(items[place], level);
    if (!is_gear(item.slot) || item.unique) return;
    int& slot_level = affixed_slots.at(static_cast<std::size_t>(item.slot));
    slot_level = std::max(slot_level, level);
  }

  bool can_roll(const AffixDef& affix) const {
    for (std::size_t slot = 0; slot < gear_slot_count && !affix.tiers.empty(); ++slot) {
      if (affix.slots[slot] && affixed_slots.at(slot) >= affix.tiers.front().level) return true;
    }
    return false;
  }
};

}  // namespace

void warn_of_unreachable(const Pack& pack, std::vector<Source> sources,
                         std::span<const std::size_t> given, Problems& problems) {
  // From the highest level down, so that each table is visited once.
  std::stable_sort(sources.begin(), sources.end(),
                   [](const Source& a, const Source& b) { return a.level > b.level; });
  Reach reach{pack};
  for (const Source& source : sources) {
    if (pack.tables[source.table].rolls.max > 0) reach.visit(source.table, source.level);
  }
  const auto warn = [&](const char* file, std::size_t place, const std::string& id,
                        const char* cause) {
    problems.warn({file, fmt::format("[{}]", place), id, cause});
  };
  for (std::size_t i = 0; i < pack.items.size(); ++i) {
    if (reach.items[i] != never || contains(given, i)) continue;
    warn("items.json", i, pack.items[i].id, "no source can ever drop this item");
  }
  for (std::size_t i = 0; i < pack.affixes.size(); ++i) {
    if (reach.can_roll(pack.affixes[i])) continue;
    warn("affixes.json", i, pack.affixes[i].id,
         "this affix can never roll: no gear of its slots drops at the level of its first tier");
  }
  for (std::size_t i = 0; i < pack.tables.size(); ++i) {
    if (reach.tables[i] != never) continue;
    warn("tables.json", i, pack.tables[i].id, "no source can ever drop this table");
  }
}

}  // namespace cairn::loot
