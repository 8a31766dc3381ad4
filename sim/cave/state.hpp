// Everything about a cave run that changes as it is played.
#pragma once

#include "sim/cave/grid.hpp"
#include "sim/core/hash.hpp"
#include "sim/loot/roller.hpp"

namespace cairn::cave {

using loot::Item;
using loot::ItemId;
using Items = std::vector<Item>;

// Zero means none.
enum class PlayerId : std::int32_t {};

enum class PileId : std::int32_t {};

constexpr int ticks_per_second = 20;
constexpr int last_player = 255;
constexpr std::size_t bag_slots = 20;
constexpr int full_direction = 1'000;
constexpr int attack_reach = 64 * pixel;
constexpr int pickup_reach = 48 * pixel;

// What the worn items add up to.
struct Abilities {
  int damage = 0;
  int armor = 0;
  int max_health = 0;
  int attack_ticks = 0;
  int extract_ticks = 0;
  int speed = 0;           // In a tick.
  int detect_percent = 0;  // Of an enemy's radius.
  CAIRN_FIELDS(damage, armor, max_health, attack_ticks, extract_ticks, speed, detect_percent)

  bool operator==(const Abilities&) const = default;
};

struct Gear {
  Items bag;
  std::map<loot::Slot, Item> equipment;
  Items stash;
  Abilities abilities;
  CAIRN_FIELDS(bag, equipment, stash, abilities)
};

enum class Status { inside, dead, left, extracted, trapped };
constexpr auto names_of(Status /*tag*/) {
  return std::to_array<std::string_view>({"inside", "dead", "left", "extracted", "trapped"});
}

struct Player {
  PlayerId id{};
  Status status = Status::inside;
  Point position;
  Point direction;
  int health = 0;
  int cooldown_ticks = 0;
  int exit_ticks = 0;
  Section<Gear> gear;
  CAIRN_FIELDS(id, status, position, direction, health, cooldown_ticks, exit_ticks, gear)

  bool inside() const { return status == Status::inside; }
};

// Enemy N is the Nth on the map, and stays in the list when it is dead.
struct Enemy {
  Point position;
  int health = 0;
  int cooldown_ticks = 0;
  Section<std::vector<Tile>> trail;  // The way that it came from home; empty while it waits there.
  CAIRN_FIELDS(position, health, cooldown_ticks, trail)

  bool alive() const { return health > 0; }
};

struct Pile {
  PileId id{};
  bool chest = false;
  Point position;
  Section<Items> items;
  CAIRN_FIELDS(id, chest, position, items)
};

struct State {
  Tick tick = 0;
  bool ended = false;
  loot::RollerState roller;
  int piles_made = 0;
  std::vector<Player> players;  // By id.
  std::vector<Enemy> enemies;
  Section<std::vector<Pile>> piles;  // By id.
  CAIRN_FIELDS(tick, ended, roller, piles_made, players, enemies, piles)
};

}  // namespace cairn::cave
