#include "sim/loot/pack.hpp"

#include <algorithm>

#include "sim/loot/nesting.hpp"
#include "sim/loot/pack_reading.hpp"

namespace cairn::loot {
namespace {

Range read_stat_range(const Node& node, Stat stat) {
  return read_range(node, stat == Stat::heal ? 0 : -limits::pack_number);
}

std::vector<StatRange> read_base(const Node& node) {
  std::vector<StatRange> base;
  if (!node.present()) return base;
  for (const auto& [name, range] : node.members()) {
    const auto stat = range.with_value(Value(name)).word<Stat>("stat");
    base.push_back({stat, read_stat_range(range, stat)});
  }
  std::stable_sort(base.begin(), base.end(),
                   [](const StatRange& a, const StatRange& b) { return a.stat < b.stat; });
  return base;
}

std::vector<FixedLine> read_fixed(const Node& node) {
  std::vector<FixedLine> fixed;
  if (!node.present()) return fixed;
  for (const Node& line : node.list()) {
    if (!line.expect_object()) continue;
    line.warn_of_keys_but({"name", "stat", "range"});
    const auto stat = line["stat"].word<Stat>("stat");
    fixed.push_back({line["name"].name(), stat, read_stat_range(line["range"], stat)});
  }
  if (fixed.size() > limits::fixed_lines) {
    node.error(fmt::format("more than the limit of {} fixed lines", limits::fixed_lines));
  }
  return fixed;
}

void read_item(const Node& node, ItemDef& item) {
  node.warn_of_keys_but(
      {"id", "name", "slot", "base", "min_level", "stack", "value", "unique", "fixed"});
  item.name = node["name"].name();
  item.slot = node["slot"].word<Slot>("slot");
  item.base = read_base(node["base"]);
  if (node["min_level"].present()) item.min_level = read_number(node["min_level"], 0);
  if (node["stack"].present()) item.stack = read_number(node["stack"], 1);
  if (node["value"].present()) item.value = read_number(node["value"], -limits::pack_number);
  item.unique = node["unique"].present() && node["unique"].flag();
  item.fixed = read_fixed(node["fixed"]);

  const bool gear = is_gear(item.slot) && node["slot"].value().text() == name_of(item.slot);
  if (item.stack > 1 && (gear || item.unique)) {
    node["stack"].error(item.unique ? "a unique cannot stack" : "gear cannot stack");
  }
  if (!item.unique && !item.fixed.empty()) {
    node["fixed"].warn("fixed lines roll only on an item with \"unique\": true");
  }
}

std::vector<Tier> read_tiers(const Node& node, Stat stat) {
  std::vector<Tier> tiers;
  for (const Node& tier : node.list()) {
    if (!tier.expect_object()) continue;
    tier.warn_of_keys_but({"level", "range"});
    const int level = read_number(tier["level"], 0);
    if (!tiers.empty() && level <= tiers.back().level) {
      tier["level"].error(
          fmt::format("tier levels must rise, but {} follows {}", level, tiers.back().level));
    }
    tiers.push_back({level, read_stat_range(tier["range"], stat)});
  }
  return tiers;
}

void read_affixes(const Node& list, Catalog<AffixDef>& affixes) {
  if (list.value().list().size() > limits::affixes) {
    list.error(fmt::format("more than the limit of {} affixes", limits::affixes));
    return;
  }
  std::map<std::string, std::size_t> groups;
  read_definitions(list, affixes, [&](const Node& node, AffixDef& affix) {
    node.warn_of_keys_but({"id", "name", "type", "group", "stat", "slots", "weight", "tiers"});
    affix.name = node["name"].name();
    affix.type = node["type"].word<AffixType>("affix type");
    affix.group = groups.emplace(node["group"].name(), groups.size()).first->second;
    affix.stat = node["stat"].word<Stat>("stat");
    for (const Node& slot : node["slots"].list()) {
      affix.slots.set(static_cast<std::size_t>(slot.word<Slot>("slot")));
    }
    affix.weight = node["weight"].integer(1, limits::weight);
    affix.tiers = read_tiers(node["tiers"], affix.stat);
  });
}

void read_quantity(const Node& node, Entry& entry, const Pack& pack) {
  entry.quantity = read_range(node, 1);
  if (entry.kind != Entry::Kind::item) return;
  const ItemDef& item = pack.items[entry.target];
  if (item.stack == 1) {
    node.error(fmt::format("{} does not stack, so it takes no quantity", quote(item.id)));
  } else if (entry.quantity->max > item.stack) {
    node.error(fmt::format("quantity {} is above the stack size {} of {}", entry.quantity->max,
                           item.stack, quote(item.id)));
  }
}

Entry read_entry(const Node& node, const Pack& pack) {
  Entry entry;
  if (!node.expect_object()) return entry;
  node.warn_of_keys_but({"weight", "nothing", "item", "table", "quantity"});
  entry.weight = node["weight"].integer(1, limits::weight);
  const bool nothing = node["nothing"].present() && node["nothing"].flag();
  const bool item = node["item"].present();
  const bool table = node["table"].present();
  if (const std::array given{nothing, item, table};
      std::count(given.begin(), given.end(), true) != 1) {
    node.error(R"(an entry needs exactly one of "nothing": true, "item" and "table")");
  } else if (!nothing) {
    const auto target = item ? read_reference(node["item"], "item", pack.items)
                             : read_reference(node["table"], "table", pack.tables);
    if (target) entry.kind = item ? Entry::Kind::item : Entry::Kind::table;
    entry.target = target.value_or(0);
  }
  if (entry.kind == Entry::Kind::item && entry.target < pack.items.size()) {
    entry.min_level = pack.items[entry.target].min_level;
    entry.unique = pack.items[entry.target].unique;
  }
  if (node["quantity"].present()) {
    if (!item) node["quantity"].error("only an item entry takes a quantity");
    read_quantity(node["quantity"], entry, pack);
  }
  return entry;
}

void add_entry(Table& table, const Entry& entry) {
  if (entry.unique || entry.min_level > 1) table.conditional.push_back(table.entries.size());
  table.running_weights.push_back(entry.weight +
                                  (table.entries.empty() ? 0 : table.running_weights.back()));
  table.entries.push_back(entry);
}

// Entries are read once every table has its id, because a table may name a later one.
void read_tables(const Node& list, Pack& pack) {
  std::vector<std::pair<std::size_t, Node>> tables;
  read_definitions(list, pack.tables, [&](const Node& node, Table& table) {
    node.warn_of_keys_but({"id", "rolls", "entries"});
    table.rolls = read_range(node["rolls"], 0);
    tables.emplace_back(pack.tables.size(), node);
  });
  for (const auto& [place, node] : tables) {
    for (const Node& entry : node["entries"].list())
      add_entry(pack.tables[place], read_entry(entry, pack));
  }
}

}  // namespace

Pack read_pack(const Files& files, Problems& problems) {
  Pack pack;
  if (const auto items = read_document(files, "items.json", problems)) {
    read_definitions(Node(*items, "items.json", &problems), pack.items, read_item);
  }
  if (const auto affixes = read_document(files, "affixes.json", problems)) {
    read_affixes(Node(*affixes, "affixes.json", &problems), pack.affixes);
  }
  if (const auto tables = read_document(files, "tables.json", problems)) {
    read_tables(Node(*tables, "tables.json", &problems), pack);
  }
  check_nesting(pack.tables, problems);
  return pack;
}

}  // namespace cairn::loot
