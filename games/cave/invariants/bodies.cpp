// Nobody is too fast or inside a wall, and the dead stay dead.
#include "games/cave/invariants/audit.hpp"

namespace cairn::cave {
namespace {

constexpr int speed_cap = 13'200;  // 264 px a second, in thousandths for one tick.

bool touches_wall(const Grid& grid, Point centre) {
  if (centre.x < 16'000 || centre.y < 16'000) return true;
  const Tile first = tile_of({centre.x - 16'000, centre.y - 16'000});
  const Tile last = tile_of({centre.x + 15'999, centre.y + 15'999});
  if (first == last) return grid.is_wall(first);
  return grid.is_wall(first) || grid.is_wall(last) || grid.is_wall({first.column, last.row}) ||
         grid.is_wall({last.column, first.row});
}

}  // namespace

void check_body(const Audit& audit, const Player& player, PlayerBefore& was, const Abilities& due) {
  if (player.position == was.position) return;
  // One who is out has lost the gear in which they took this step.
  const int most = was.status != Status::inside ? 0 : player.inside() ? due.speed : speed_cap;
  if (!within(player.position, was.position, most)) {
    audit.broke("speed_cap", "player {} moves by ({}, {}), farther than {}", number_of(player),
                player.position.x - was.position.x, player.position.y - was.position.y, most);
  }
  if (touches_wall(audit.cave.grid, player.position))
    audit.broke("outside_walls", "player {} is in a wall", number_of(player));
  if (due.speed == speed_cap && !std::exchange(was.met_speed_cap, true))
    audit.findings.reached("speed_cap_met");
}

void check_enemies(const Audit& audit) {
  for (std::size_t i = 0; i < audit.before.enemies.size(); ++i) {
    const Enemy& enemy = audit.state.enemies.at(i);
    EnemyBefore& was = audit.before.enemies[i];
    if (enemy.position == was.position && enemy.health == was.health) continue;
    const Placement& home = audit.cave.enemies[i];
    const SourceDef& kind = audit.world.enemies[home.kind];
    if (was.health <= 0) audit.broke("dead_stay_dead", "enemy {} was dead, and stirs", i + 1);
    if (!within(enemy.position, was.position, std::int64_t{kind.speed} * 50))
      audit.broke("speed_cap", "enemy {} is too fast", i + 1);
    if (touches_wall(audit.cave.grid, enemy.position))
      audit.broke("outside_walls", "enemy {} is in a wall", i + 1);
    const bool away = enemy.position != centre_of(home.tile);
    if (enemy.health > was.health) {
      if (away || enemy.health > kind.health)
        audit.broke("health_bounds", "enemy {} heals away from home, or too much", i + 1);
      audit.findings.reached("enemy_healed_at_home");
    }
    if (!enemy.alive() && away) audit.findings.reached("enemy_killed_away_from_home");
    was = {enemy.position, enemy.health};
  }
}

}  // namespace cairn::cave
