#include "sim/cave/players.hpp"

#include <algorithm>

#include "sim/cave/books.hpp"
#include "sim/cave/drops.hpp"
#include "sim/cave/gear.hpp"
#include "sim/core/json.hpp"

namespace cairn::cave {
namespace {

constexpr std::size_t most_items_held = bag_slots + loot::gear_slot_count;

// A stack above today's stack size comes as several.
std::optional<Items> read_loadout(std::string_view json, const loot::Pack& pack) {
  Items given;
  try {
    const Value list = parse_json(json, "loadout");
    if (list.list().size() > 1'000) return std::nullopt;  // Far more than anyone can hold.
    given = from_value<Items>(list, "loadout", Absent::keeps_default);
  } catch (const Error&) {
    return std::nullopt;
  }
  Items items;
  for (Item& item : given) {
    if (!within_limits(item)) return std::nullopt;
    const loot::ItemDef* definition = pack.items.find(item.def_id);
    const int stack = definition != nullptr ? definition->stack : item.quantity;
    for (int left = item.quantity; left > 0 && items.size() <= most_items_held; left -= stack) {
      item.quantity = std::min(left, stack);
      items.push_back(item);
    }
  }
  return items;
}

// Worn where the slot is free, else in the bag.
Gear dress(const Items& items, const loot::Pack& pack) {
  Gear gear;
  for (const Item& item : items) {
    const loot::ItemDef* definition = pack.items.find(item.def_id);
    const bool wearable = definition != nullptr && is_gear(definition->slot);
    if (!wearable || !gear.equipment.emplace(definition->slot, item).second)
      gear.bag.push_back(item);
  }
  gear.abilities = abilities_of(gear.equipment);
  return gear;
}

}  // namespace

Refusal join(Scene& scene, std::uint32_t number, std::string_view loadout) {
  State& state = scene.state;
  if (number < 1 || number > last_player) return "bad_player";
  if (find_player(state, number) != nullptr) return "already_joined";
  std::optional<Items> items;
  if (!loadout.empty()) {
    items = read_loadout(loadout, scene.world.loot);
    if (!items) return "bad_loadout";
    if (dress(*items, scene.world.loot).bag.size() > bag_slots) return "no_room";
  }

  Player player;
  player.id = static_cast<PlayerId>(number);
  player.position = centre_of(scene.cave.spawns[state.players.size() % scene.cave.spawns.size()]);
  scene.events.note("join", [&] { return Object{{"player", player.id}}; });
  if (items) {
    for (Item& item : *items) item.instance_id = state.roller.next_id();
    scene.events.loot("bring", {{"player", player.id}, {"items", to_value(*items)}});
    scene.events.enter([&] { return LedgerEntry{.made = as_goods(*items)}; });
  } else {
    items = roll_starter_kit(scene, player.id);
  }
  player.gear.edit() = dress(*items, scene.world.loot);
  player.health = player.gear->abilities.max_health;
  const auto later = std::find_if(state.players.begin(), state.players.end(),
                                  [&](const Player& other) { return other.id > player.id; });
  state.players.insert(later, std::move(player));
  return done;
}

Refusal steer(Player& player, std::int64_t dx, std::int64_t dy) {
  constexpr Range allowed{-full_direction, full_direction};
  if (!allowed.holds(dx) || !allowed.holds(dy)) return "out_of_range";
  player.direction = {static_cast<int>(dx), static_cast<int>(dy)};
  return done;
}

void spill(Scene& scene, Player& player, Status outcome) {
  player.status = outcome;
  Items items = strip(player.gear.edit());
  Object fields{{"player", player.id}, {"items", to_value(items)}};
  if (!items.empty()) {
    fields.push_back({"pile", make_pile(scene.state, player.position, std::move(items))});
  }
  scene.events.loot(outcome == Status::dead ? "death" : "leave", std::move(fields));
}

void move_players(Scene& scene) {
  for (Player& player : scene.state.players) {
    if (!player.inside()) continue;
    const Point step = step_along(player.direction, player.gear->abilities.speed, full_direction);
    player.position = scene.cave.grid.slide(player.position, step);
    if (player.cooldown_ticks > 0) --player.cooldown_ticks;
  }
}

void extract_players(Scene& scene) {
  for (Player& player : scene.state.players) {
    if (!player.inside()) continue;
    player.exit_ticks =
        scene.cave.grid.is_exit(tile_of(player.position)) ? player.exit_ticks + 1 : 0;
    if (player.exit_ticks < player.gear->abilities.extract_ticks) continue;
    player.status = Status::extracted;
    Gear& gear = player.gear.edit();
    gear.stash = strip(gear);
    scene.events.loot("extract", {{"player", player.id}, {"items", to_value(gear.stash)}});
  }
}

void end_run(Scene& scene) {
  Items vanished;
  for (const Pile& pile : *scene.state.piles) {
    vanished.insert(vanished.end(), pile.items->begin(), pile.items->end());
  }
  scene.state.piles.edit().clear();
  for (Player& player : scene.state.players) {
    if (!player.inside()) continue;
    player.status = Status::trapped;
    for (Item& item : strip(player.gear.edit())) vanished.push_back(std::move(item));
  }
  scene.state.ended = true;
  scene.events.loot("end", {{"items", to_value(vanished)}});
  scene.events.enter([&] { return LedgerEntry{.spent = as_goods(vanished), .varies = true}; });
}

}  // namespace cairn::cave
