#include "sim/cave/snapshot_check.hpp"

#include <algorithm>

#include "sim/cave/gear.hpp"

namespace cairn::cave {
namespace {

void require(bool holds, std::string_view what) {
  if (!holds) fail("snapshot: impossible {}", what);
}

void check_count(std::int64_t count, std::string_view what) {
  constexpr Range far_from_overflow{0, 1'000'000'000};
  require(far_from_overflow.holds(count), what);
}

void check_position(Point position, const Grid& grid) {
  require(position.x >= half_body && position.y >= half_body && grid.holds(tile_of(position)),
          "position");
}

void check_items(const Items& items) {
  for (const Item& item : items) require(within_limits(item), "item");
}

void check_player(const Player& player, const Grid& grid) {
  constexpr Range direction{-full_direction, full_direction};
  check_position(player.position, grid);
  require(direction.holds(player.direction.x) && direction.holds(player.direction.y), "direction");
  check_count(player.health, "health");
  check_count(player.exit_ticks, "exit_ticks");
  check_items(player.gear->bag);
  for (const auto& worn : player.gear->equipment) require(within_limits(worn.second), "item");
  require(player.gear->abilities == abilities_of(player.gear->equipment), "abilities");
}

}  // namespace

void check_snapshot(const State& state, const Cave& cave) {
  check_count(state.tick, "tick");
  check_count(state.piles_made, "piles_made");
  check_count(state.roller.items_made, "items_made");
  const auto& uniques = state.roller.dropped_uniques;
  require(std::is_sorted(uniques.begin(), uniques.end()), "order of dropped_uniques");
  require(state.enemies.size() == cave.enemies.size(), "number of enemies");
  PlayerId before{0};
  for (const Player& player : state.players) {
    require(player.id > before && player.id <= PlayerId{last_player}, "player id");
    before = player.id;
    check_player(player, cave.grid);
  }
  for (const Enemy& enemy : state.enemies) {
    check_position(enemy.position, cave.grid);
    for (const Tile tile : *enemy.trail) require(cave.grid.holds(tile), "trail");
  }
  for (const Pile& pile : *state.piles) {
    check_position(pile.position, cave.grid);
    check_items(*pile.items);
  }
}

}  // namespace cairn::cave
