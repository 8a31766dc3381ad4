#include "games/cave/format/seen_item.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/core/hash.hpp"
#include "sim/core/limits.hpp"

namespace cairn {
namespace {

template <NamedEnum T>
T word_for(std::string_view text, bool& known) {
  static constexpr auto names = names_of(T{});
  const auto found = std::find(names.begin(), names.end(), text);
  known = known && found != names.end();
  return found != names.end() ? static_cast<T>(found - names.begin()) : T{};
}

// Past every limit of a pack, yet safe to add up.
int bounded_number(const Value& value) {
  return static_cast<int>(
      std::clamp(value.integer(), -2 * limits::pack_number, 2 * limits::pack_number));
}

// Levels and tiers are only compared, and a loadout may bring any.
int rank(const Value& value) {
  return static_cast<int>(std::clamp<std::int64_t>(value.integer(), INT32_MIN, INT32_MAX));
}

}  // namespace

std::int64_t key_of(const Value& id) {
  return id.text().empty() ? id.integer() : static_cast<std::int64_t>(hash_bytes(id.text()) >> 1U);
}

SeenItem read_seen_item(const Value& value) {
  SeenItem seen{key_of(value["instance_id"]), {}};
  loot::Item& item = seen.item;
  item.def_id = value["def_id"].text();
  item.name = value["name"].text();
  item.rarity = word_for<loot::Rarity>(value["rarity"].text(), seen.known_words);
  item.item_level = rank(value["item_level"]);
  item.quantity = value["quantity"].is_null() ? 1 : bounded_number(value["quantity"]);
  for (const Member& line : value["base"].members()) {
    item.base[word_for<loot::Stat>(line.key, seen.known_words)] = bounded_number(line.value);
  }
  for (const Value& affix : value["affixes"].list()) {
    item.affixes.push_back({affix["affix_id"].text(),
                            word_for<loot::Stat>(affix["stat"].text(), seen.known_words),
                            rank(affix["tier"]), bounded_number(affix["value"])});
  }
  return seen;
}

bool same_rolls(const loot::Item& a, const loot::Item& b) {
  return a.def_id == b.def_id && a.rarity == b.rarity && a.base == b.base && a.affixes == b.affixes;
}

bool unchanged(const loot::Item& a, const loot::Item& b) {
  return same_rolls(a, b) && a.item_level == b.item_level && a.name == b.name;
}

std::string label(std::int64_t id, const loot::Item& item) {
  return fmt::format("#{} {}", id, item.def_id);
}

}  // namespace cairn
