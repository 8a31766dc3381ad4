#include "sim/cave/combat.hpp"

#include <algorithm>

#include "sim/cave/drops.hpp"
#include "sim/cave/players.hpp"

namespace cairn::cave {
namespace {

constexpr std::int64_t armor_that_halves = 50;

bool can_hit(const Scene& scene, const Player& player, Point target) {
  return within(player.position, target, attack_reach) &&
         scene.cave.grid.in_sight(player.position, target);
}

// The enemy with this id or, for zero, the nearest; either way, one that can be hit.
std::optional<std::size_t> find_target(const Scene& scene, const Player& player, std::int64_t id) {
  const std::vector<Enemy>& enemies = scene.state.enemies;
  const auto distance = [&](std::size_t i) {
    return squared_distance(player.position, enemies[i].position);
  };
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < enemies.size(); ++i) {
    if (id != 0 && !names(id, i + 1)) continue;
    if (!enemies[i].alive() || !can_hit(scene, player, enemies[i].position)) continue;
    if (!best || distance(i) < distance(*best)) best = i;
  }
  return best;
}

void hit_enemy(Scene& scene, const Player& player, std::size_t place) {
  Enemy& enemy = scene.state.enemies[place];
  const int amount = damage_through(player.gear->abilities.damage, 0);
  enemy.health = std::max(enemy.health - amount, 0);
  scene.events.note("hit", [&] {
    return Object{
        {"player", player.id}, {"enemy", place + 1}, {"amount", amount}, {"health", enemy.health}};
  });
  if (enemy.alive()) return;
  enemy.trail.edit().clear();
  scene.events.note("kill", [&] { return Object{{"player", player.id}, {"enemy", place + 1}}; });
  drop_from_enemy(scene, place);
}

}  // namespace

Refusal attack(Scene& scene, Player& player, std::int64_t enemy, std::int64_t victim) {
  if (enemy != 0 && victim != 0) return "two_targets";
  if (names(victim, player.id)) return "oneself";
  if (player.cooldown_ticks > 0) return "too_soon";
  if (victim != 0) {
    Player* target = find_player(scene.state, victim);
    if (target == nullptr || !target->inside() || !can_hit(scene, player, target->position)) {
      return "no_target";
    }
    hit_player(scene, "player", static_cast<int>(player.id), player.gear->abilities.damage,
               *target);
  } else {
    const auto target = find_target(scene, player, enemy);
    if (!target) return "no_target";
    hit_enemy(scene, player, *target);
  }
  player.cooldown_ticks = player.gear->abilities.attack_ticks;
  return done;
}

void hit_player(Scene& scene, std::string_view attacker_kind, int attacker, int damage,
                Player& victim) {
  const int amount = damage_through(damage, victim.gear->abilities.armor);
  victim.health = std::max(victim.health - amount, 0);
  scene.events.note("hit", [&] {
    return Object{{std::string(attacker_kind), attacker},
                  {"victim", victim.id},
                  {"amount", amount},
                  {"health", victim.health}};
  });
  if (victim.health == 0) spill(scene, victim, Status::dead);
}

int damage_through(int damage, int armor) {
  return std::max(static_cast<int>(damage * armor_that_halves / (armor_that_halves + armor)), 1);
}

}  // namespace cairn::cave
