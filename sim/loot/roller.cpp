#include "sim/loot/roller.hpp"

#include <algorithm>

namespace cairn::loot {
namespace {

constexpr int most_affixes_of_a_type = 2;
constexpr std::size_t most_entries_to_scan = 64;

// "Sharp Iron Sword of Vigor": the first prefix and the first suffix.
std::string affixed_name(const Rolled& rolled, const Pack& pack) {
  std::string prefix;
  std::string suffix;
  for (const RolledAffix& each : rolled.affixes) {
    const AffixDef& affix = pack.affixes[each.place];
    if (affix.type == AffixType::prefix && prefix.empty()) prefix = affix.name + ' ';
    if (affix.type == AffixType::suffix && suffix.empty()) suffix = ' ' + affix.name;
  }
  return prefix + pack.items[rolled.definition].name + suffix;
}

}  // namespace

Item to_item(const Rolled& rolled, const Pack& pack) {
  const ItemDef& definition = pack.items[rolled.definition];
  Item item{rolled.id,
            definition.id,
            definition.unique ? definition.name : affixed_name(rolled, pack),
            rolled.rarity,
            rolled.level,
            {},
            {},
            rolled.quantity};
  for (std::size_t i = 0; i < rolled.base.size(); ++i) {
    item.base[definition.base[i].stat] = rolled.base[i];
  }
  for (const RolledAffix& each : rolled.affixes) {
    if (definition.unique) {
      const FixedLine& line = definition.fixed[each.place];
      item.affixes.push_back({line.name, line.stat, each.tier, each.value});
    } else {
      const AffixDef& affix = pack.affixes[each.place];
      item.affixes.push_back({affix.id, affix.stat, each.tier, each.value});
    }
  }
  return item;
}

Draws draws_behind(const Rolled& rolled, const Draws& account) {
  Draws draws;
  for (std::size_t i = 0; i < rolled.draws_end; ++i) {
    // An earlier pick at the same depth, with all within it, was for another item.
    while (i < rolled.draws_begin && !draws.empty() && draws.back().depth >= account[i].depth) {
      draws.pop_back();
    }
    draws.push_back(account[i]);
  }
  return draws;
}

std::array<std::int64_t, 4> rarity_weights(int boost) {
  const std::int64_t times = boost;
  return {700, 220 * times, 70 * times, 10 * times};
}

void Roller::drop(const Source& source, std::vector<Rolled>& items) {
  const int picks = dice_.between(pack_.tables[source.table].rolls, "rolls");
  for (int i = 0; i < picks; ++i) pick(source, items);
}

void Roller::make_starter_gear(std::size_t definition, int level, std::vector<Rolled>& items) {
  Rolled& item = begin_item(definition, level, items);
  roll_ordinary(item, std::nullopt);
  end_item(item);
}

[[gnu::flatten]] std::size_t Roller::choose_entry(const Table& table, int level) {
  if (account_ == nullptr && table.entries.size() > most_entries_to_scan)
    return search_entries(table, level);
  return dice_.choose(
      table.id, table.entries.size(),
      [&](std::size_t i) {
        return why_left_out(table.entries[i], level).empty() ? table.entries[i].weight : 0;
      },
      [&](std::size_t i) {
        const Entry& entry = table.entries[i];
        return DrawRow{name_of_entry(entry), entry.weight, std::string(why_left_out(entry, level))};
      });
}

// The same draw and the same entry as a scan gives.
std::size_t Roller::search_entries(const Table& table, int level) {
  const auto& running = table.running_weights;
  const auto weight_left_out = [&](std::size_t i) {
    return why_left_out(table.entries[i], level).empty() ? 0 : table.entries[i].weight;
  };
  std::int64_t total = running.back();
  for (const std::size_t i : table.conditional) total -= weight_left_out(i);
  if (total == 0) return running.size();
  auto drawn = static_cast<std::int64_t>(state_.generator.below(static_cast<std::uint64_t>(total)));
  for (const std::size_t i : table.conditional) {
    if (running[i] - table.entries[i].weight > drawn) break;
    drawn += weight_left_out(i);
  }
  return static_cast<std::size_t>(std::upper_bound(running.begin(), running.end(), drawn) -
                                  running.begin());
}

void Roller::pick(const Source& source, std::vector<Rolled>& items) {
  const Table& table = pack_.tables[source.table];
  const std::size_t row = choose_entry(table, source.level);
  if (row == table.entries.size()) return;

  const Entry& entry = table.entries[row];
  ++dice_.depth;
  if (entry.kind == Entry::Kind::table) {
    const Source inner{entry.target, source.level, source.boost};
    dialect_ == Dialect::go ? drop(inner, items) : pick(inner, items);
  } else if (entry.kind == Entry::Kind::item) {
    Rolled& item = begin_item(entry.target, source.level, items);
    pack_.items[entry.target].unique ? roll_unique(item) : roll_ordinary(item, source.boost);
    if (entry.quantity) item.quantity = dice_.between(*entry.quantity, "quantity");
    end_item(item);
  }
  --dice_.depth;
}

inline std::string_view Roller::why_left_out(const Entry& entry, int level) const {
  if (entry.min_level > level) return "its min_level is above the level";
  const auto& dropped = state_.dropped_uniques;
  if (entry.unique && std::binary_search(dropped.begin(), dropped.end(), entry.target)) {
    return "this unique has already dropped";
  }
  return {};
}

std::string Roller::name_of_entry(const Entry& entry) const {
  if (entry.kind == Entry::Kind::nothing) return "nothing";
  return entry.kind == Entry::Kind::item ? pack_.items[entry.target].id
                                         : pack_.tables[entry.target].id;
}

Rolled& Roller::begin_item(std::size_t definition, int level, std::vector<Rolled>& items) {
  Rolled& item = items.emplace_back(state_.next_id(), definition, level);
  if (account_ != nullptr) item.draws_begin = account_->size();
  return item;
}

void Roller::end_item(Rolled& item) {
  if (account_ != nullptr) item.draws_end = account_->size();
}

void Roller::roll_unique(Rolled& item) {
  auto& dropped = state_.dropped_uniques;
  dropped.insert(std::upper_bound(dropped.begin(), dropped.end(), item.definition),
                 static_cast<std::uint32_t>(item.definition));
  item.rarity = Rarity::unique;
  roll_base(item);
  for (const FixedLine& line : pack_.items[item.definition].fixed) {
    const int value = dice_.between(line.range, line.name);
    item.affixes.push_back({static_cast<std::uint16_t>(item.affixes.size()), 0, value});
  }
}

// Without a boost the item is common, as starter gear is.
[[gnu::flatten]] void Roller::roll_ordinary(Rolled& item, std::optional<int> boost) {
  if (dialect_ == Dialect::design) roll_base(item);
  if (boost && is_gear(pack_.items[item.definition].slot)) item.rarity = roll_rarity(*boost);
  if (dialect_ == Dialect::go) roll_base(item);
  int wanted = roll_affix_count(item.rarity);
  while (wanted > 0 && roll_affix(item)) --wanted;
}

void Roller::roll_base(Rolled& item) {
  for (const StatRange& line : pack_.items[item.definition].base) {
    item.base.push_back(dice_.between(line.range, name_of(line.stat)));
  }
}

Rarity Roller::roll_rarity(int boost) {
  const auto weights = rarity_weights(boost);
  return static_cast<Rarity>(dice_.choose(
      "rarity", weights.size(), [&](std::size_t i) { return weights.at(i); },
      [&](std::size_t i) {
        return DrawRow{std::string(name_of(static_cast<Rarity>(i))), weights.at(i)};
      }));
}

int Roller::roll_affix_count(Rarity rarity) {
  if (rarity == Rarity::rare) return dice_.between({2, 3}, "affix count");
  if (dialect_ == Dialect::go) dice_.between({2, 3}, "affix count (unused)");
  if (rarity == Rarity::epic) return 4;
  return rarity == Rarity::uncommon ? 1 : 0;
}

bool Roller::roll_affix(Rolled& item) {
  const auto& affixes = pack_.affixes;
  const std::size_t place = dice_.choose(
      "affix", affixes.size(),
      [&](std::size_t i) { return why_left_out(affixes[i], item).empty() ? affixes[i].weight : 0; },
      [&](std::size_t i) {
        return DrawRow{affixes[i].id, affixes[i].weight,
                       std::string(why_left_out(affixes[i], item))};
      });
  if (place == affixes.size()) return false;

  const AffixDef& affix = affixes[place];
  std::size_t tier = 1;
  while (tier < affix.tiers.size() && affix.tiers[tier].level <= item.level) ++tier;
  const int value = dice_.between(affix.tiers[tier - 1].range, affix.id);
  item.affixes.push_back({static_cast<std::uint16_t>(place), static_cast<int>(tier), value});
  return true;
}

std::string_view Roller::why_left_out(const AffixDef& affix, const Rolled& item) const {
  if (!affix.fits(pack_.items[item.definition].slot)) return "not for this slot";
  if (affix.tiers.empty() || affix.tiers.front().level > item.level) return "no tier at this level";
  int of_this_type = 0;
  for (const RolledAffix& each : item.affixes) {
    const AffixDef& held = pack_.affixes[each.place];
    if (held.group == affix.group) return "its group is taken";
    of_this_type += held.type == affix.type ? 1 : 0;
  }
  return of_this_type >= most_affixes_of_a_type ? "its type is full" : std::string_view();
}

}  // namespace cairn::loot
