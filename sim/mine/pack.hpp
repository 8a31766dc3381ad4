// The mine's tables: items, loot, the shop, levels and names.
#pragma once

#include <map>
#include <optional>

#include "sim/core/catalog.hpp"
#include "sim/core/draws.hpp"
#include "sim/core/game.hpp"

namespace cairn::mine {

enum class Kind { weapon, armor, ring, potion, misc };
constexpr auto names_of(Kind /*tag*/) {
  return std::to_array<std::string_view>({"weapon", "armor", "ring", "potion", "misc"});
}
constexpr bool is_wearable(Kind kind) { return kind <= Kind::ring; }

enum class Effect { cure, heal, mana };
constexpr auto names_of(Effect /*tag*/) {
  return std::to_array<std::string_view>({"cure", "heal", "mana"});
}

enum class Language { bg, en, de, es };
constexpr auto names_of(Language /*tag*/) {
  return std::to_array<std::string_view>({"bg", "en", "de", "es"});
}

using Modifiers = std::map<std::string, int, std::less<>>;

struct ItemDef {
  std::string id;
  std::string name;
  Kind kind = Kind::misc;
  int price = 0;
  Modifiers modifiers{};

  Effect effect = Effect::cure;
  int power = 0;
  std::vector<std::string> translations{};  // By Language, or none.

  const std::string& name_in(Language language) const {
    return translations.empty() ? name : translations[static_cast<std::size_t>(language)];
  }
};

struct LootRow {
  std::optional<std::size_t> item;  // Nothing for `none`.
  std::int64_t weight = 1;
  Range count;
};

struct LootTable {
  std::string id;
  std::vector<LootRow> rows{};
};

struct Pack {
  Catalog<ItemDef> items;
  Catalog<LootTable> tables;
  std::vector<std::string> shop;
  std::vector<std::int64_t> xp_for_level;
};

const std::vector<std::string>& pack_file_names();

// The pack is sound only if no error was added.
Pack read_pack(const Files& files, Problems& problems);

}  // namespace cairn::mine
