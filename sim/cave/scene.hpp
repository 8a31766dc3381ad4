// What the rules work on during one tick.
#pragma once

#include "sim/cave/state.hpp"
#include "sim/cave/world.hpp"
#include "sim/core/events.hpp"
#include "sim/core/refusal.hpp"

namespace cairn::cave {

struct Scene {
  const World& world;
  const Cave& cave;
  loot::Dialect dialect;
  State& state;
  Events& events;
};

// Whether an argument names this id. Arguments are wider than ids, and may hold anything.
template <class Id>
bool names(std::int64_t argument, Id id) {
  return argument == static_cast<std::int64_t>(id);
}

inline Player* find_player(State& state, std::int64_t id) {
  for (Player& player : state.players) {
    if (names(id, player.id)) return &player;
  }
  return nullptr;
}

}  // namespace cairn::cave
