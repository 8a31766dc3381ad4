// The loot part of a data pack: items, affixes and tables.
#pragma once

#include <bitset>
#include <optional>

#include "sim/core/catalog.hpp"
#include "sim/core/draws.hpp"
#include "sim/core/game.hpp"
#include "sim/loot/item.hpp"

namespace cairn::loot {

struct StatRange {
  Stat stat{};
  Range range;
};

struct FixedLine {
  std::string name;
  Stat stat{};
  Range range;
};

struct ItemDef {
  std::string id;
  std::string name;
  Slot slot{};
  std::vector<StatRange> base;  // By stat.
  int min_level = 1;
  int stack = 1;
  int value = 0;
  bool unique = false;
  std::vector<FixedLine> fixed;
};

enum class AffixType { prefix, suffix };
constexpr auto names_of(AffixType /*tag*/) {
  return std::to_array<std::string_view>({"prefix", "suffix"});
}

struct Tier {
  int level = 1;
  Range range;
};

struct AffixDef {
  std::string id;
  std::string name;
  AffixType type{};
  std::size_t group = 0;  // Groups are numbered as they first appear.
  Stat stat{};
  std::bitset<names_of(Slot{}).size()> slots;
  std::int64_t weight = 1;
  std::vector<Tier> tiers;

  bool fits(Slot slot) const { return slots[static_cast<std::size_t>(slot)]; }
};

struct Entry {
  enum class Kind { nothing, item, table };

  std::int64_t weight = 1;
  Kind kind = Kind::nothing;
  std::size_t target = 0;  // The place of the item or table.
  std::optional<Range> quantity;
  // Of its item, kept here because every pick asks them of every entry.
  int min_level = 0;
  bool unique = false;
};

struct Table {
  std::string id;
  Range rolls;
  std::vector<Entry> entries;
  std::int64_t most_picks = 0;  // That one drop can make, in either dialect.
  // So that a pick from thousands of entries need not look at each.
  std::vector<std::int64_t> running_weights;
  std::vector<std::size_t> conditional;  // The entries that a pick may have to leave out.
};

struct Pack {
  Catalog<ItemDef> items;
  Catalog<AffixDef> affixes;
  Catalog<Table> tables;
};

// Reads items.json, affixes.json and tables.json. The pack is sound only if no error was added.
Pack read_pack(const Files& files, Problems& problems);

}  // namespace cairn::loot
