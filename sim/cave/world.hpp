// A whole cave pack: its loot, and from world.json the starter kit, enemies, chests and caves.
#pragma once

#include "sim/cave/grid.hpp"
#include "sim/loot/roller.hpp"

namespace cairn::cave {

// A kind of enemy or of chest. Distances are in pixels here, as in the file.
struct SourceDef {
  std::string id;
  char glyph = 0;
  std::size_t table = 0;
  int rarity_boost = 1;

  int health = 0;
  int speed = 0;
  int detect_radius = 0;
  int attack_range = 0;
  int damage = 0;
  int cooldown_ms = 0;
};

// An enemy or a chest on a map.
struct Placement {
  std::size_t kind = 0;  // Its place among the world's enemies, or its chests.
  Tile tile;
  int level = 1;
};

struct Cave {
  std::string id;
  Range levels;
  int time_limit_s = 1;
  std::vector<std::string> terrain;  // The map without its sources.
  Grid grid;
  // All in reading order.
  std::vector<Tile> spawns;
  std::vector<Placement> enemies;
  std::vector<Placement> chests;
};

struct World {
  loot::Pack loot;
  std::vector<std::size_t> starter_kit;
  Catalog<SourceDef> enemies;
  Catalog<SourceDef> chests;
  Catalog<Cave> caves;  // Empty without world.json.
};

// The world is sound only if no error was added.
World read_world(const Files& files, Problems& problems);

}  // namespace cairn::cave
