#include "sim/cave/item_actions.hpp"

#include <algorithm>

#include "sim/cave/books.hpp"
#include "sim/cave/drops.hpp"
#include "sim/cave/gear.hpp"

namespace cairn::cave {
namespace {

std::optional<std::size_t> place_in(const Items& items, std::int64_t id) {
  for (std::size_t place = 0; place < items.size(); ++place) {
    if (names(id, items[place].instance_id)) return place;
  }
  return std::nullopt;
}

Item take_out(Items& items, std::size_t place) {
  Item item = std::move(items[place]);
  items.erase(items.begin() + static_cast<std::ptrdiff_t>(place));
  return item;
}

// An item from a loadout may have lost its definition. It can then only be carried.
const loot::ItemDef* definition_of(const Scene& scene, const Item& item) {
  return scene.world.loot.items.find(item.def_id);
}

std::optional<std::size_t> find_pile(const std::vector<Pile>& piles, std::int64_t id, Point from) {
  std::optional<std::size_t> best;
  const auto distance = [&](std::size_t place) {
    return squared_distance(from, piles[place].position);
  };
  for (std::size_t place = 0; place < piles.size(); ++place) {
    if (names(id, piles[place].id)) return place;
    if (id != 0 || piles[place].items->empty()) continue;
    if (!best || distance(place) < distance(*best)) best = place;
  }
  return best;
}

// Takes what fits of `item`, and leaves the rest of its quantity there.
bool pick_up(Scene& scene, Player& player, PileId pile, Item& item) {
  const loot::ItemDef* definition = definition_of(scene, item);
  const Stowed stowed =
      stow(player.gear.edit().bag, item, definition != nullptr ? definition->stack : 1);
  if (stowed.quantity == 0) return false;
  Value taken = to_value(item);
  taken.set("quantity", stowed.quantity);
  item.quantity -= stowed.quantity;
  scene.events.loot("pickup", {{"player", player.id},
                               {"pile", pile},
                               {"item", std::move(taken)},
                               {"into", to_value(stowed.into)}});
  return true;
}

void note_worn(Scene& scene, std::string_view kind, const Player& player, loot::Slot slot,
               const Item& item) {
  scene.events.note(kind, [&] {
    return Object{{"player", player.id}, {"slot", slot}, {"item", to_value(item)}};
  });
}

}  // namespace

Refusal interact(Scene& scene, Player& player, std::int64_t pile_id, std::int64_t item_id) {
  const auto place = find_pile(*scene.state.piles, pile_id, player.position);
  if (!place) return "no_such_pile";
  const Pile& seen = (*scene.state.piles)[*place];
  if (!within(player.position, seen.position, pickup_reach)) return "out_of_reach";
  if (seen.items->empty()) return "empty";
  if (item_id != 0 && !place_in(*seen.items, item_id)) return "no_such_item";

  std::vector<Pile>& piles = scene.state.piles.edit();
  Pile& pile = piles[*place];
  Items& items = pile.items.edit();
  bool took = false;
  for (Item& item : items) {
    if (item_id == 0 || names(item_id, item.instance_id))
      took |= pick_up(scene, player, pile.id, item);
  }
  std::erase_if(items, [](const Item& item) { return item.quantity == 0; });
  if (items.empty() && !pile.chest)
    piles.erase(piles.begin() + static_cast<std::ptrdiff_t>(*place));
  return took ? done : "no_room";
}

Refusal equip(Scene& scene, Player& player, std::int64_t item) {
  const auto place = place_in(player.gear->bag, item);
  if (!place) return "no_such_item";
  const loot::ItemDef* definition = definition_of(scene, player.gear->bag[*place]);
  if (definition == nullptr || !is_gear(definition->slot)) return "not_gear";

  Gear& gear = player.gear.edit();
  const auto worn = gear.equipment.find(definition->slot);
  if (worn != gear.equipment.end()) {
    std::swap(worn->second, gear.bag[*place]);
  } else {
    gear.equipment.emplace(definition->slot, take_out(gear.bag, *place));
  }
  refresh_abilities(player);
  note_worn(scene, "equip", player, definition->slot, gear.equipment.at(definition->slot));
  return done;
}

Refusal unequip(Scene& scene, Player& player, std::string_view slot_name) {
  const auto& equipment = player.gear->equipment;
  const auto worn = std::find_if(equipment.begin(), equipment.end(), [&](const auto& each) {
    return name_of(each.first) == slot_name;
  });
  if (worn == equipment.end()) return "nothing_worn";
  if (player.gear->bag.size() >= bag_slots) return "no_room";

  note_worn(scene, "unequip", player, worn->first, worn->second);
  Gear& gear = player.gear.edit();
  gear.bag.push_back(worn->second);
  gear.equipment.erase(worn);
  refresh_abilities(player);
  return done;
}

Refusal use(Scene& scene, Player& player, std::int64_t item_id) {
  const auto place = place_in(player.gear->bag, item_id);
  if (!place) return "no_such_item";
  Item spent = player.gear->bag[*place];
  const loot::ItemDef* definition = definition_of(scene, spent);
  if (definition == nullptr || definition->slot != loot::Slot::consumable) return "not_consumable";

  Gear& gear = player.gear.edit();
  if (--gear.bag[*place].quantity == 0) take_out(gear.bag, *place);
  spent.quantity = 1;
  player.health =
      std::min(player.health + stat_of(spent, loot::Stat::heal), gear.abilities.max_health);
  scene.events.loot("use", {{"player", player.id}, {"item", to_value(spent)}});
  scene.events.enter([&] { return LedgerEntry{.spent = {as_goods(spent)}}; });
  return done;
}

Refusal discard(Scene& scene, Player& player, std::int64_t item_id) {
  const auto place = place_in(player.gear->bag, item_id);
  if (!place) return "no_such_item";
  const Item item = take_out(player.gear.edit().bag, *place);
  const PileId pile = make_pile(scene.state, player.position, {item});
  scene.events.loot("discard", {{"player", player.id}, {"item", to_value(item)}, {"pile", pile}});
  return done;
}

}  // namespace cairn::cave
