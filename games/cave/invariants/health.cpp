// Stats add up, and a living player's health stays within its bounds and rises only by `use`.
#include "games/cave/invariants/audit.hpp"

namespace cairn::cave {
namespace {

std::int64_t healing_used(const Audit& audit, const Player& player) {
  std::int64_t healing = 0;
  for (const Event& event : audit.step.events.list()) {
    if (event.kind != "use" || event.fields["player"].integer() != number_of(player)) continue;
    const Value& item = event.fields["item"];
    healing += item["base"]["heal"].integer();
    for (const Value& affix : item["affixes"].list()) {
      healing += affix["stat"].text() == "heal" ? affix["value"].integer() : 0;
    }
  }
  return healing;
}

}  // namespace

Abilities add_up(const Gear& gear) {
  std::array<int, loot::stat_count> sums{};
  for (const auto& worn : gear.equipment) {
    for (const auto& line : worn.second.base)
      sums.at(static_cast<std::size_t>(line.first)) += line.second;
    for (const loot::Affix& affix : worn.second.affixes)
      sums.at(static_cast<std::size_t>(affix.stat)) += affix.value;
  }
  using loot::Stat;
  const auto sum = [&](Stat stat, int least) {
    return std::max(sums.at(static_cast<std::size_t>(stat)), least);
  };
  const auto ticks = [&](int usual, Stat stat) {
    return (usual * 100 - 1) / (100 + sum(stat, -90)) + 1;
  };
  Abilities due;
  due.damage = sum(Stat::damage, 0) + (gear.equipment.contains(loot::Slot::weapon) ? 0 : 10);
  due.armor = sum(Stat::armor, 0);
  due.max_health = 100 + sum(Stat::max_health, -99);
  due.attack_ticks = ticks(10, Stat::attack_speed);
  due.extract_ticks = ticks(60, Stat::extract_speed);
  due.speed = 110 * (100 + std::min(sum(Stat::move_speed, -90), 20));
  due.detect_percent = 100 + sum(Stat::detect_radius, -90);
  return due;
}

void check_health(const Audit& audit, const Player& player, const PlayerBefore& was,
                  const Abilities& due) {
  if (!player.inside()) return;
  if (player.health < 1 || player.health > due.max_health) {
    audit.broke("health_bounds", "player {} lives with health {} of {}", number_of(player),
                player.health, due.max_health);
  }
  if (player.health > was.health) {
    const std::int64_t healing = healing_used(audit, player);
    if (player.health > was.health + healing) {
      audit.broke("health_rises_only_by_use",
                  "the health of player {} rises from {} to {}, with {} from items",
                  number_of(player), was.health, player.health, healing);
    }
    audit.findings.reached("healed_by_use");
  }
  if (due.max_health == was.due.max_health || was.health > was.due.max_health) return;
  if (due.max_health < was.health) audit.findings.reached("health_cut_by_lower_maximum");
  if (due.max_health > was.due.max_health && was.health < was.due.max_health) {
    audit.findings.reached("maximum_health_raised_while_hurt");
  }
}

}  // namespace cairn::cave
