#include "sim/mine/turn.hpp"

#include <algorithm>

#include "sim/core/find.hpp"
#include "sim/core/limits.hpp"
#include "sim/mine/bag.hpp"
#include "sim/mine/loot.hpp"

namespace cairn::mine {
namespace {

constexpr std::size_t floor_entries = 10'000;

const ItemDef* worn(const Pack& pack, const Hero& hero, Kind kind) {
  const auto found = hero.equipment.find(kind);
  if (found != hero.equipment.end()) return pack.items.find(found->second);
  return kind == Kind::weapon ? pack.items.find("fists") : nullptr;
}

void refresh_stats(const Pack& pack, Hero& hero) {
  hero.stats = {{"maxHp", 30}, {"maxMana", 10}, {"defense", 1}, {"accuracy", 70}};
  for (const Kind kind : {Kind::weapon, Kind::armor, Kind::ring}) {
    const ItemDef* item = worn(pack, hero, kind);
    if (item == nullptr) continue;
    for (const auto& [stat, value] : item->modifiers) hero.stats[stat] += value;
  }
  hero.stats["maxHp"] = std::max(hero.stats["maxHp"], 1);
  hero.stats["maxMana"] = std::max(hero.stats["maxMana"], 0);
  hero.life = std::min(hero.life, hero.stats["maxHp"]);
  hero.mana = std::min(hero.mana, hero.stats["maxMana"]);
}

int level_for(const Pack& pack, std::int64_t xp) {
  const auto& levels = pack.xp_for_level;
  if (levels.empty()) return 1;
  const auto reached = std::upper_bound(levels.begin(), levels.end(), xp) - levels.begin();
  return std::max(static_cast<int>(reached) - 1, 0);
}

std::int64_t sum_of_modifiers(const ItemDef* item) {
  std::int64_t sum = 0;
  if (item == nullptr) return sum;
  for (const auto& modifier : item->modifiers) sum += modifier.second;
  return sum;
}

std::size_t from_zero(std::int64_t place) { return static_cast<std::size_t>(place - 1); }

}  // namespace

Hero new_hero(const Pack& pack, const Setup& setup) {
  Hero hero;
  refresh_stats(pack, hero);
  hero.life = hero.stats["maxHp"];
  hero.mana = hero.stats["maxMana"];
  hero.gold = setup.gold;
  hero.level = level_for(pack, 0);
  return hero;
}

Refusal Turn::slay(std::string_view table_id, std::int64_t gold, std::int64_t xp,
                   std::int64_t damage) {
  const LootTable* table = pack_.tables.find(table_id);
  if (table == nullptr) return "no_such_table";
  if (!has_room_for_gold(gold, 1) || xp > most_gold - hero_.xp) return "out_of_range";
  if (state_.floor->size() >= floor_entries) return "floor_full";

  hero_.gold += gold;
  events_.enter([&] { return LedgerEntry{.made = {{"gold", gold}}}; });
  hero_.xp += xp;
  hero_.life = static_cast<int>(std::max<std::int64_t>(hero_.life - damage, 1));
  events_.note("slay", [&] {
    return Object{
        {"table", table_id}, {"gold", hero_.gold}, {"xp", hero_.xp}, {"life", hero_.life}};
  });
  if (const int level = level_for(pack_, hero_.xp); level != std::exchange(hero_.level, level)) {
    events_.note("level", [&] { return Object{{"level", level}}; });
  }

  Draws draws;
  const bool explained = events_.detail() == Detail::draws;
  if (const auto find =
          roll_loot(pack_, *table, setup_.luck, state_.generator, explained ? &draws : nullptr)) {
    const ItemDef& item = pack_.items[find->item];
    state_.floor.edit().push_back({item.id, find->quantity});
    events_.loot("drop", {{"from", table_id}, {"item", shown(item, find->quantity)}});
    events_.enter([&] {
      return LedgerEntry{.made = {{item.id, find->quantity}}, .source = table->id, .renews = true};
    });
    if (explained) events_.note("draws", [&] { return Object{{"draws", to_value(draws)}}; });
  }
  return done;
}

Refusal Turn::take(std::int64_t index) {
  if (index == 0) index = std::ssize(*state_.floor);
  if (index < 1 || index > std::ssize(*state_.floor)) return "no_such_item";
  const Stack stack = (*state_.floor)[from_zero(index)];
  const ItemDef& item = definition(stack.def_id);
  if (item.id == "gold") {
    if (!has_room_for_gold(1, stack.quantity)) return "out_of_range";
    hero_.gold += stack.quantity;
  } else if (!add_to_bag(state_.bag.edit(), item, stack.quantity, setup_)) {
    return "no_room";
  }
  remove_from_bag(state_.floor.edit(), from_zero(index), stack.quantity);
  events_.loot("pickup", {{"item", shown(item, stack.quantity)}});
  if (setup_.auto_equip && beats_worn_weapon(item)) equip(std::ssize(*state_.bag));
  return done;
}

Refusal Turn::equip(std::int64_t slot) {
  const ItemDef* item = in_slot(slot);
  if (item == nullptr) return "no_such_item";
  if (!is_wearable(item->kind)) return "not_wearable";
  std::string& worn_id = hero_.equipment[item->kind];
  std::swap(worn_id, state_.bag.edit()[from_zero(slot)].def_id);
  if ((*state_.bag)[from_zero(slot)].def_id.empty())
    remove_from_bag(state_.bag.edit(), from_zero(slot), 1);
  refresh_stats(pack_, hero_);
  events_.note("equip", [&] { return Object{{"item", shown(*item)}}; });
  return done;
}

Refusal Turn::unequip(std::string_view kind) {
  const auto found = std::find_if(hero_.equipment.begin(), hero_.equipment.end(),
                                  [&](const auto& each) { return name_of(each.first) == kind; });
  if (found == hero_.equipment.end()) return "nothing_worn";
  const ItemDef& item = definition(found->second);
  if (!add_to_bag(state_.bag.edit(), item, 1, setup_)) return "no_room";
  hero_.equipment.erase(found);
  refresh_stats(pack_, hero_);
  events_.note("unequip", [&] { return Object{{"item", shown(item)}}; });
  return done;
}

Refusal Turn::drink(std::int64_t slot) {
  const ItemDef* item = in_slot(slot);
  if (item == nullptr) return "no_such_item";
  if (item->kind != Kind::potion) return "not_a_potion";
  if (item->effect == Effect::heal)
    hero_.life = std::min(hero_.life + item->power, hero_.stats["maxHp"]);
  if (item->effect == Effect::mana)
    hero_.mana = std::min(hero_.mana + item->power, hero_.stats["maxMana"]);
  remove_from_bag(state_.bag.edit(), from_zero(slot), 1);
  events_.loot("use", {{"item", shown(*item)}});
  events_.enter([&] { return LedgerEntry{.spent = {{item->id}}}; });
  return done;
}

Refusal Turn::buy(std::string_view id) {
  // Gold is a number, not a bag item, even in a shop that sells everything.
  if (!contains(pack_.shop, id) || id == "gold") return "not_for_sale";
  const ItemDef& item = definition(id);
  if (hero_.gold < item.price) return "not_enough_gold";
  if (!add_to_bag(state_.bag.edit(), item, 1, setup_)) return "no_room";
  hero_.gold -= item.price;
  events_.loot("buy", {{"item", shown(item)}, {"gold", hero_.gold}});
  events_.enter([&] { return LedgerEntry{{{item.id}}, {{"gold", item.price}}}; });
  return done;
}

Refusal Turn::sell(std::int64_t slot) {
  if (in_slot(slot) == nullptr) return "no_such_item";
  if (!has_room_for_gold(in_slot(slot)->price / 2, 1)) return "out_of_range";
  sell_from(from_zero(slot), 1);
  return done;
}

Refusal Turn::sell_junk() {
  const std::size_t before = state_.bag->size();
  for (std::size_t place = 0; place < state_.bag->size();) {
    const Stack& stack = (*state_.bag)[place];
    const ItemDef& item = definition(stack.def_id);
    if (item.kind == Kind::misc && has_room_for_gold(item.price / 2, stack.quantity)) {
      sell_from(place, stack.quantity);
    } else {
      ++place;
    }
  }
  return state_.bag->size() < before ? done : "no_junk";
}

bool Turn::has_room_for_gold(std::int64_t each, std::int64_t times) const {
  return each == 0 || times <= (most_gold - hero_.gold) / each;
}

void Turn::sell_from(std::size_t place, std::int64_t quantity) {
  const ItemDef& item = definition((*state_.bag)[place].def_id);
  hero_.gold += item.price / 2 * quantity;
  remove_from_bag(state_.bag.edit(), place, quantity);
  events_.loot("sell", {{"item", shown(item, quantity)}, {"gold", hero_.gold}});
  events_.enter([&] {
    return LedgerEntry{{{"gold", item.price / 2 * quantity}}, {{item.id, quantity}}};
  });
}

const ItemDef& Turn::definition(std::string_view id) const {
  return pack_.items[pack_.items.require("item", id)];
}

const ItemDef* Turn::in_slot(std::int64_t slot) const {
  if (slot < 1 || slot > std::ssize(*state_.bag)) return nullptr;
  return &definition((*state_.bag)[from_zero(slot)].def_id);
}

Value Turn::shown(const ItemDef& item, std::int64_t quantity) const {
  return item_value(item, quantity, setup_.lang);
}

bool Turn::beats_worn_weapon(const ItemDef& item) const {
  return item.kind == Kind::weapon &&
         sum_of_modifiers(&item) > sum_of_modifiers(worn(pack_, hero_, Kind::weapon));
}

}  // namespace cairn::mine
