#include "sim/cave/sight.hpp"

namespace cairn::cave {
namespace {

void see_bodies(const World& world, const Cave& cave, const State& state, Sight& sight) {
  for (const Player& other : state.players) {
    if (!other.inside() || other.id == sight.self.player) continue;
    sight.players.push_back({static_cast<int>(other.id), "@", other.position});
  }
  for (std::size_t i = 0; i < state.enemies.size(); ++i) {
    if (!state.enemies[i].alive()) continue;
    const char glyph = world.enemies[cave.enemies[i].kind].glyph;
    sight.enemies.push_back({static_cast<int>(i) + 1, {glyph}, state.enemies[i].position});
  }
}

void see_piles(const State& state, const Player& player, Sight& sight) {
  for (const Pile& pile : *state.piles) {
    sight.marks.push_back({pile.id, pile.chest, pile.items->empty(), pile.position});
    const bool in_reach = player.inside() && within(player.position, pile.position, pickup_reach);
    if (in_reach && !pile.items->empty()) sight.piles.push_back({pile.id, *pile.items});
  }
}

void see_slots(const loot::Pack& pack, const Items& items, Sight& sight) {
  for (const Item& item : items) {
    if (const auto* definition = pack.items.find(item.def_id))
      sight.slots[item.def_id] = definition->slot;
  }
}

}  // namespace

Sight see(const World& world, const Cave& cave, const State& state, const Player& player) {
  Sight sight;
  sight.over = !player.inside();
  sight.ticks_left = Tick{cave.time_limit_s} * ticks_per_second - state.tick;
  sight.map = cave.terrain;
  sight.self = {player.id,
                player.status,
                player.position,
                player.health,
                player.cooldown_ticks,
                player.exit_ticks,
                player.gear->abilities};
  sight.bag = player.gear->bag;
  sight.equipment = player.gear->equipment;
  sight.stash = player.gear->stash;
  see_bodies(world, cave, state, sight);
  see_piles(state, player, sight);
  see_slots(world.loot, sight.bag, sight);
  for (const OpenPile& pile : sight.piles) see_slots(world.loot, pile.items, sight);
  return sight;
}

}  // namespace cairn::cave
