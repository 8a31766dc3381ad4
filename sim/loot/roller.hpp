// Makes drops from a pack's tables.
#pragma once

#include <boost/container/static_vector.hpp>

#include "sim/core/limits.hpp"
#include "sim/core/pcg.hpp"
#include "sim/loot/pack.hpp"

namespace cairn::loot {

// `go` is what the Go server really does; docs/cave.md has the three differences.
enum class Dialect { design, go };
constexpr auto names_of(Dialect /*tag*/) {
  return std::to_array<std::string_view>({"design", "go"});
}

struct Source {
  std::size_t table = 0;
  int level = 1;
  int boost = 1;
};

// What carries over from one drop of a run to the next.
struct RollerState {
  Pcg generator;
  std::vector<std::uint32_t> dropped_uniques;  // Places in the pack, rising.
  int items_made = 0;
  CAIRN_FIELDS(generator, dropped_uniques, items_made)

  ItemId next_id() { return ItemId{++items_made}; }
};

struct RolledAffix {
  std::uint16_t place;  // Among the pack's affixes, or a unique's fixed lines.
  int tier;
  int value;
};

// An item fresh from the roller. It points into the pack, so making one allocates nothing.
struct Rolled {
  Rolled(ItemId new_id, std::size_t place, int item_level)
      : id(new_id), definition(place), level(item_level) {}

  ItemId id;
  std::size_t definition;
  int level;
  Rarity rarity = Rarity::common;
  int quantity = 1;
  boost::container::static_vector<int, stat_count> base;
  boost::container::static_vector<RolledAffix, limits::fixed_lines> affixes;
  // Its own draws in the account, if one is kept.
  std::size_t draws_begin = 0;
  std::size_t draws_end = 0;
};

Item to_item(const Rolled& rolled, const Pack& pack);
// The choices that led to an item, from the outermost table in, and then its own draws.
Draws draws_behind(const Rolled& rolled, const Draws& account);

// The weights of common, uncommon, rare and epic.
std::array<std::int64_t, 4> rarity_weights(int boost);

class Roller {
 public:
  Roller(const Pack& pack, Dialect dialect, RollerState& state, Draws* account = nullptr)
      : pack_(pack),
        dialect_(dialect),
        state_(state),
        account_(account),
        dice_(state.generator, account) {}

  // Both append to `items`.
  void drop(const Source& source, std::vector<Rolled>& items);
  void make_starter_gear(std::size_t definition, int level, std::vector<Rolled>& items);

 private:
  void pick(const Source& source, std::vector<Rolled>& items);
  std::size_t choose_entry(const Table& table, int level);
  std::size_t search_entries(const Table& table, int level);
  std::string_view why_left_out(const Entry& entry, int level) const;
  std::string name_of_entry(const Entry& entry) const;

  Rolled& begin_item(std::size_t definition, int level, std::vector<Rolled>& items);
  void end_item(Rolled& item);
  void roll_unique(Rolled& item);
  void roll_ordinary(Rolled& item, std::optional<int> boost);
  void roll_base(Rolled& item);
  Rarity roll_rarity(int boost);
  int roll_affix_count(Rarity rarity);
  bool roll_affix(Rolled& item);
  std::string_view why_left_out(const AffixDef& affix, const Rolled& item) const;

  const Pack& pack_;
  Dialect dialect_;
  RollerState& state_;
  Draws* account_;
  Dice<Pcg> dice_;
};

}  // namespace cairn::loot
