// What one player may see of a run. Servers send this, and bots play by it.
#pragma once

#include "sim/cave/state.hpp"
#include "sim/cave/world.hpp"

namespace cairn::cave {

struct Self {
  PlayerId player{};
  Status status = Status::inside;
  Point position;
  int health = 0;
  int cooldown_ticks = 0;
  int exit_ticks = 0;
  Abilities abilities;
  CAIRN_FIELDS(player, status, position, health, cooldown_ticks, exit_ticks, abilities)
};

struct Body {
  int id = 0;
  std::string glyph;
  Point position;
  CAIRN_FIELDS(id, glyph, position)
};

struct PileMark {
  PileId pile{};
  bool chest = false;
  bool empty = false;
  Point position;
  CAIRN_FIELDS(pile, chest, empty, position)
};

struct OpenPile {
  PileId pile{};
  Items items;
  CAIRN_FIELDS(pile, items)
};

struct Sight {
  bool over = false;
  Tick ticks_left = 0;
  std::vector<std::string> map;
  Self self;
  std::vector<Body> players;  // The others.
  std::vector<Body> enemies;
  std::vector<PileMark> marks;
  Items bag;
  std::map<loot::Slot, Item> equipment;
  std::vector<OpenPile> piles;  // Those within reach that hold something.
  Items stash;
  std::map<std::string, loot::Slot> slots;  // Of the definitions of the items above.
  CAIRN_FIELDS(over, ticks_left, map, self, players, enemies, marks, bag, equipment, piles, stash,
               slots)
};

Sight see(const World& world, const Cave& cave, const State& state, const Player& player);

}  // namespace cairn::cave
