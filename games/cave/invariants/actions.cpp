// Which actions may be accepted: none after an outcome, and attacks only in reach and in time.
#include "games/cave/invariants/audit.hpp"

namespace cairn::cave {
namespace {

void admit(const Audit& audit, std::uint32_t number) {
  Before& before = audit.before;
  if (number < 1 || number > 255 || before.player(number) != nullptr) {
    return audit.broke("one_outcome", "player {} may not join, but does", number);
  }
  if (before.players.size() <= number) before.players.resize(number + 1);
  PlayerBefore& player = before.players[number];
  player.joined = true;
  player.position = centre_of(audit.cave.spawns[before.joins++ % audit.cave.spawns.size()]);
  player.health = std::numeric_limits<int>::max();
}

bool has_target(const Audit& audit, const Action& attack, Point from) {
  const auto near = [&](Point target) { return within(from, target, 64'000); };
  if (const std::int64_t victim = attack.numbers[1]; victim != 0) {
    const PlayerBefore* target = audit.before.player(victim);
    return target != nullptr && target->status == Status::inside && victim != attack.player &&
           near(target->position);
  }
  std::int64_t id = 0;
  return std::any_of(audit.before.enemies.begin(), audit.before.enemies.end(),
                     [&](const EnemyBefore& enemy) {
                       const bool meant = ++id == attack.numbers[0] || attack.numbers[0] == 0;
                       return meant && enemy.health > 0 && near(enemy.position);
                     });
}

// Gear that was changed in this tick may have shortened the wait, by an amount not known here.
bool changes_gear(const Step& step, std::uint32_t player) {
  return std::any_of(step.actions.begin(), step.actions.end(), [&](const Action& action) {
    const auto verb = static_cast<Do>(action.verb);
    return action.player == player &&
           (verb == Do::equip || verb == Do::unequip || verb == Do::join);
  });
}

void check_attack(const Audit& audit, const Action& attack, PlayerBefore& player) {
  if (!has_target(audit, attack, player.position)) {
    audit.broke("attack_reach", "player {} hits with no such target within 64 px", attack.player);
  }
  if (audit.step.tick < player.next_attack) {
    audit.broke("attack_rate", "player {} attacks before tick {}", attack.player,
                player.next_attack);
  }
  player.next_attack =
      audit.step.tick + (changes_gear(audit.step, attack.player) ? 1 : player.due.attack_ticks);
}

void note_refused_pickup(const Audit& audit, const Action& interact, const PlayerBefore& player) {
  const auto pile = audit.before.piles.find(interact.numbers[0]);
  if (pile == audit.before.piles.end()) return;
  if (!within(player.position, pile->second.position, 48'000))
    return audit.findings.reached("pickup_refused_by_distance");
  if (player.bag_size == 20) audit.findings.reached("pickup_refused_by_full_bag");
  for (const Event& event : audit.step.events.list()) {
    if (event.kind != "pickup" || event.fields["pile"].integer() != pile->first) continue;
    if (event.fields["player"].integer() != interact.player)
      return audit.findings.reached("contested_pickup");
  }
}

void note_refusal(const Audit& audit, const Action& action, const PlayerBefore& player) {
  if (player.status != Status::inside) return audit.findings.reached("action_after_outcome");
  const auto verb = static_cast<Do>(action.verb);
  if (verb == Do::interact) note_refused_pickup(audit, action, player);
  if (verb != Do::leave) return;
  for (const Event& event : audit.step.events.list()) {
    if (event.kind == "death" && event.fields["player"].integer() == action.player) {
      audit.findings.reached("death_and_leave_in_one_tick");
    }
  }
}

}  // namespace

void check_actions(const Audit& audit) {
  for (std::size_t i = 0; i < audit.step.actions.size(); ++i) {
    const Action& action = audit.step.actions[i];
    const auto verb = static_cast<Do>(action.verb);
    PlayerBefore* player = audit.before.player(action.player);
    if (!audit.step.accepted(i)) {
      if (player != nullptr) note_refusal(audit, action, *player);
    } else if (verb == Do::join) {
      admit(audit, action.player);
    } else if (verb == Do::end) {
      if (action.player != 0) audit.broke("one_outcome", "player {} ends the run", action.player);
    } else if (player == nullptr || player->status != Status::inside) {
      audit.broke("one_outcome", "player {} acts while not in the cave", action.player);
    } else if (verb == Do::attack) {
      check_attack(audit, action, *player);
    }
  }
}

}  // namespace cairn::cave
