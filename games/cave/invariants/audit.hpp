// What the cave's invariants are shown of a tick, and what they remember of the one before.
// Their figures are written out again from docs/cave.md, not taken from the rules' code.
#pragma once

#include "games/cave/format/ledger.hpp"
#include "sim/cave/game.hpp"

namespace cairn::cave {

struct PlayerBefore {
  Status status = Status::inside;
  Point position;
  int health = 0;
  std::uint64_t gear_hash = 0;
  Abilities due;  // What their equipment adds up to.
  std::size_t bag_size = 0;
  int exit_ticks = 0;
  Tick next_attack = 0;
  bool joined = false;
  bool met_speed_cap = false;
};

struct EnemyBefore {
  Point position;
  int health = 0;
};

struct PileBefore {
  Point position;
  std::uint64_t items_hash = 0;
  bool death_bag = false;
};

struct Before {
  std::vector<PlayerBefore> players;  // By player number.
  std::vector<EnemyBefore> enemies;
  std::map<std::int64_t, PileBefore> piles;
  std::uint64_t piles_hash = 0;
  std::vector<int> source_levels;  // Of the enemies, and then the chests.
  std::size_t joins = 0;

  // Null for one who has not joined.
  PlayerBefore* player(std::int64_t number) {
    const bool listed = number > 0 && number < std::ssize(players);
    return listed && players[static_cast<std::size_t>(number)].joined
               ? &players[static_cast<std::size_t>(number)]
               : nullptr;
  }
};

struct Audit {
  const Step& step;
  const World& world;
  const Cave& cave;
  const State& state;
  const Ledger& ledger;
  Before& before;
  Findings& findings;

  template <class... Args>
  void broke(std::string_view property, fmt::format_string<Args...> format, Args&&... args) const {
    findings.broke(property, fmt::format(format, std::forward<Args>(args)...));
  }
};

inline int number_of(const Player& player) { return static_cast<int>(player.id); }

// In the order in which they are called.
void check_actions(const Audit& audit);
void check_sources(const Audit& audit);
void check_reach(const Audit& audit);
void check_piles(const Audit& audit);
void check_gear(const Audit& audit, const Player& player, const Abilities& due);
void check_health(const Audit& audit, const Player& player, const PlayerBefore& was,
                  const Abilities& due);
void check_body(const Audit& audit, const Player& player, PlayerBefore& was, const Abilities& due);
void check_enemies(const Audit& audit);
void check_outcome(const Audit& audit, const Player& player, PlayerBefore& was,
                   const Abilities& due);

Abilities add_up(const Gear& gear);
std::vector<int> source_levels(const Cave& cave);

}  // namespace cairn::cave
