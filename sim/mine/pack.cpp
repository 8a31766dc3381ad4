#include "sim/mine/pack.hpp"

#include <algorithm>
#include <set>

#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"
#include "sim/mine/pipe_table.hpp"

namespace cairn::mine {
namespace {

const std::vector<std::string_view> known_stats{"maxHp",   "maxMana",  "defense", "accuracy",
                                                "evasion", "strength", "agility", "heal",
                                                "mana",    "cure"};

int amount(const Row& row, std::size_t column, std::string_view what, int least = 0) {
  return static_cast<int>(row.integer(column, what, least, limits::pack_number));
}

Range read_range(const Row& row, std::size_t column, int least) {
  const Range range{amount(row, column, "min", least), amount(row, column + 1, "max", least)};
  if (range.min <= range.max) return range;
  row.error(fmt::format("min {} is above max {}", range.min, range.max));
  return {range.min, range.min};
}

std::string read_stat(const Row& row, std::string_view name) {
  for (const std::string_view known : known_stats) {
    if (lowercase(known) == lowercase(name)) return std::string(known);
  }
  row.warn(unknown_name("stat", name, known_stats));
  return std::string(name);
}

Modifiers read_modifiers(const Row& row, std::size_t column) {
  Modifiers modifiers;
  if (row.cell(column) == "-") return modifiers;
  for (const std::string_view pair : split(row.cell(column), ',')) {
    const auto parts = split(pair, ':');
    const auto value = parts.size() == 2 ? parse_number(trim(parts[1])) : std::nullopt;
    if (!value || trim(parts[0]).empty() || *value < -limits::pack_number ||
        *value > limits::pack_number) {
      row.error(fmt::format(
          "expected modifiers as stat:value pairs, such as defense:2, or - for none; found {}",
          quote(trim(pair))));
      break;
    }
    if (!modifiers.emplace(read_stat(row, trim(parts[0])), static_cast<int>(*value)).second) {
      row.error(fmt::format("the stat {} is repeated", quote(trim(parts[0]))));
    }
  }
  return modifiers;
}

// In the short form, a potion's action is its one modifier: `heal:20`.
void read_short_potion(const Row& row, ItemDef& item) {
  for (const Effect effect : {Effect::heal, Effect::mana}) {
    const auto found = item.modifiers.find(name_of(effect));
    if (found == item.modifiers.end()) continue;
    if (item.effect != Effect::cure || found->second < 0)
      row.error("a potion has one action, of power 0 or more");
    item.effect = effect;
    item.power = found->second;
  }
}

class PackReader {
 public:
  PackReader(const Files& files, Problems& problems) : files_(files), problems_(problems) {}

  Pack read() {
    read_long_form();
    read_short_form();
    if (pack_.items.size() == 0 && problems_.errors().empty()) {
      problems_.error(
          {"items.txt", "", "", "the pack has no items, here or in weapons.txt and its like"});
    }
    read_loot();
    if (pack_.tables.size() == 0 && problems_.errors().empty())
      problems_.doubt({"loot.txt", "", "", "it has no rows, so nothing can drop"});
    read_shop();
    read_levels();
    read_names();
    return std::move(pack_);
  }

 private:
  void rows(const std::string& file, const std::vector<std::string_view>& columns,
            const std::function<void(const Row&)>& read) {
    read_rows(files_, file, columns, problems_, read);
  }

  ItemDef& add_item(const Row& row, Kind kind, std::size_t price_column) {
    ItemDef item{row.name(0, "an id"), row.name(1, "a name"), kind,
                 amount(row, price_column, "the price")};
    if (item.id == "none") row.error("the id \"none\" is taken: in loot.txt it means no item");
    if (!pack_.items.add(std::move(item))) row.error("repeated id " + quote(row.cell(0)));
    return pack_.items[pack_.items.size() - 1];
  }

  std::optional<std::size_t> item_named(const Row& row, std::size_t column) {
    const auto place = pack_.items.place_of(row.cell(column));
    if (!place) row.error(pack_.items.unknown("item", row.cell(column)));
    return place;
  }

  void read_long_form() {
    rows("weapons.txt", {"id", "name", "damage type", "min", "max", "price", "modifiers"},
         [&](const Row& row) {
           ItemDef& item = add_item(row, Kind::weapon, 5);
           // The mine has no combat, so a weapon's damage is only checked.
           row.name(2, "a damage type");
           read_range(row, 3, 0);
           item.modifiers = read_modifiers(row, 6);
         });
    for (const Kind kind : {Kind::armor, Kind::ring}) {
      rows(fmt::format("{}s.txt", name_of(kind)), {"id", "name", "price", "modifiers"},
           [&](const Row& row) {
             ItemDef& item = add_item(row, kind, 2);
             item.modifiers = read_modifiers(row, 3);
           });
    }
    rows("potions.txt", {"id", "name", "price", "action", "power"}, [&](const Row& row) {
      ItemDef& item = add_item(row, Kind::potion, 2);
      item.effect = static_cast<Effect>(row.one_of(3, "the action", all_names<Effect>()));
      item.power = amount(row, 4, "the power");
    });
    rows("misc.txt", {"id", "name", "price"},
         [&](const Row& row) { add_item(row, Kind::misc, 2); });
  }

  void read_short_form() {
    rows("items.txt", {"id", "name", "kind", "price", "modifiers"}, [&](const Row& row) {
      ItemDef& item =
          add_item(row, static_cast<Kind>(row.one_of(2, "the kind", all_names<Kind>())), 3);
      item.modifiers = read_modifiers(row, 4);
      if (item.kind == Kind::potion) read_short_potion(row, item);
    });
  }

  void read_loot() {
    if (!files_.contains("loot.txt"))
      problems_.error({"loot.txt", "", "", "the pack has no such file"});
    std::map<std::size_t, std::int64_t> totals;
    rows("loot.txt", {"table", "item or none", "weight", "min", "max"}, [&](const Row& row) {
      const std::string id = row.name(0, "a table");
      if (!pack_.tables.place_of(id)) pack_.tables.add({id});
      const std::size_t table = pack_.tables.require("table", id);
      const bool none = row.cell(1) == "none";
      const auto item = none ? std::nullopt : item_named(row, 1);
      const std::int64_t weight = row.integer(2, "the weight", 1, limits::weight);
      pack_.tables[table].rows.push_back({item, weight, read_range(row, 3, none ? 0 : 1)});
      if (totals[table] > std::int64_t{0xFFFFFFFF}) {
        row.warn(
            "this row can never be chosen: draws have 32 bits, and the rows above it take them "
            "all");
      }
      totals[table] += weight;
    });
  }

  void read_shop() {
    if (!files_.contains("shop.txt")) {
      for (const ItemDef& item : pack_.items) pack_.shop.push_back(item.id);
    }
    std::set<std::string_view> listed;
    rows("shop.txt", {"id"}, [&](const Row& row) {
      if (!listed.insert(row.cell(0)).second) row.error("repeated id " + quote(row.cell(0)));
      if (item_named(row, 0)) pack_.shop.emplace_back(row.cell(0));
    });
  }

  void read_levels() {
    std::vector<std::int64_t>& levels = pack_.xp_for_level;
    rows("xp.txt", {}, [&](const Row& row) {
      if (!levels.empty())
        return row.error("expected one row: the total XP that reaches level 0, 1, 2 and so on");
      for (std::size_t level = 0; level < row.size(); ++level) {
        levels.push_back(row.integer(level, "the XP", 0, limits::weight));
      }
      if (!std::is_sorted(levels.begin(), levels.end()))
        row.error("the XP must not fall from one level to the next");
    });
  }

  void read_names() {
    rows("names.txt", {"id", "bg", "en", "de", "es"}, [&](const Row& row) {
      const auto place = item_named(row, 0);
      if (!place) return;
      std::vector<std::string>& translations = pack_.items[*place].translations;
      if (!translations.empty()) return row.error("repeated id " + quote(row.cell(0)));
      for (std::size_t column = 1; column < row.size(); ++column)
        translations.push_back(row.name(column, "a name"));
    });
  }

  const Files& files_;
  Problems& problems_;
  Pack pack_;
};

}  // namespace

const std::vector<std::string>& pack_file_names() {
  static const std::vector<std::string> names{
      "weapons.txt", "armors.txt", "rings.txt", "potions.txt", "misc.txt",
      "items.txt",   "loot.txt",   "shop.txt",  "xp.txt",      "names.txt"};
  return names;
}

Pack read_pack(const Files& files, Problems& problems) {
  return PackReader(files, problems).read();
}

}  // namespace cairn::mine
