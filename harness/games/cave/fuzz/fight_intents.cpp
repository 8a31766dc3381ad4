// The intents that are about life and death.
#include "harness/fuzz/raw_actions.hpp"
#include "harness/games/cave/fuzz/intents.hpp"
#include "sim/cave/combat.hpp"

namespace cairn::cave {
namespace {

constexpr int most_fighting_ticks = 400;

std::optional<std::size_t> choose_enemy(const Part& part) {
  std::vector<std::size_t> living;
  for (std::size_t i = 0; i < part.troupe.state().enemies.size(); ++i) {
    if (part.troupe.state().enemies[i].alive()) living.push_back(i);
  }
  return living.empty() ? std::nullopt : std::optional(part.whim.pick(living));
}

// Until the enemy is dead or has taken this many blows. An eager player tries at every tick.
void beat(Troupe& troupe, const std::vector<PlayerId>& hunters, std::size_t place, int blows,
          bool eager) {
  const Enemy& enemy = troupe.state().enemies[place];
  for (int ticks = 0; ticks < most_fighting_ticks && blows > 0 && enemy.alive(); ++ticks) {
    bool all_ready = true;
    for (const PlayerId id : hunters) {
      if (troupe.inside(id) == nullptr) return;
      all_ready = troupe.approach({id, enemy.position, attack_reach}) &&
                  troupe.inside(id)->cooldown_ticks == 0 && all_ready;
    }
    for (const PlayerId id : hunters) {
      if (all_ready || eager) troupe.act(id, Do::attack, eager ? 0 : place + 1);
    }
    blows -= all_ready ? 1 : 0;
    if (!troupe.tick()) return;
  }
}

// True when the attacker stands ready for a blow that will kill.
bool bring_to_the_brink(Troupe& troupe, PlayerId attacker, PlayerId victim) {
  for (int ticks = 0; ticks < most_fighting_ticks; ++ticks) {
    const Player* strong = troupe.inside(attacker);
    const Player* weak = troupe.inside(victim);
    if (strong == nullptr || weak == nullptr) return false;
    troupe.steer(*weak, {});
    if (troupe.approach({attacker, weak->position, pickup_reach}) && strong->cooldown_ticks == 0) {
      if (weak->health <=
          damage_through(strong->gear->abilities.damage, weak->gear->abilities.armor))
        return true;
      troupe.act(attacker, Do::attack, 0, victim);
    }
    if (!troupe.tick()) return false;
  }
  return false;
}

PlayerId cast_another(const Part& part) {
  return part.troupe.cast(static_cast<std::uint32_t>(part.whim.word()), part.player);
}

// Whatever a player might try in the very tick of their death or their extraction.
void last_gasp(const Part& part, PlayerId dying, PlayerId other) {
  const int whim = part.whim.below(6);
  if (whim < 2) part.troupe.act(dying, Do::leave);
  if (whim == 2) part.troupe.act(dying, Do::attack, 0, other);
  if (whim == 3) drop_and_retake({part.troupe, dying, part.whim});
  if (whim == 4) use_an_item({part.troupe, dying, part.whim});
}

// Waits until this many ticks are left of an extraction. False if it does not come to that.
bool await_extraction(Troupe& troupe, PlayerId id, int ticks_left) {
  for (int ticks = 0; ticks < most_fighting_ticks; ++ticks) {
    const Player* player = troupe.inside(id);
    if (player == nullptr) return false;
    if (player->exit_ticks + ticks_left >= player->gear->abilities.extract_ticks) return true;
    if (!troupe.tick()) return false;
  }
  return false;
}

Point exit_for(const Part& part) {
  return nearest_exit(part.troupe.run().cave().grid, part.troupe.inside(part.player)->position);
}

}  // namespace

void hunt(const Part& part) {
  const auto enemy = choose_enemy(part);
  if (!enemy) return;
  std::vector<PlayerId> hunters{part.player};
  if (part.whim.one_in(4)) hunters.push_back(cast_another(part));
  beat(part.troupe, hunters, *enemy, 40, part.whim.one_in(8));
  if (part.whim.one_in(3)) part.troupe.act(part.player, Do::attack, *enemy + 1);
  if (part.whim.one_in(2)) part.troupe.act(part.player, Do::interact);
}

// Draws an enemy away from home, runs off, and comes back for it.
void lure(const Part& part) {
  const auto enemy = choose_enemy(part);
  if (!enemy ||
      !part.troupe.walk({{part.player, part.troupe.state().enemies[*enemy].position, 28 * pixel}}))
    return;
  if (part.whim.one_in(2)) beat(part.troupe, {part.player}, *enemy, 1, false);
  part.troupe.walk(
      {{part.player, centre_of(part.whim.pick(part.troupe.run().cave().spawns)), pickup_reach}});
  part.troupe.performance().wait(part.whim.pick({0, 3, 40}));
  beat(part.troupe, {part.player}, *enemy, 40, false);
  part.troupe.performance().wait(part.whim.pick({0, 40}));
}

void duel(const Part& part) {
  const PlayerId victim = cast_another(part);
  if (!bring_to_the_brink(part.troupe, part.player, victim) || part.whim.one_in(4)) return;
  const bool gasps_first = part.whim.one_in(3);
  if (gasps_first) last_gasp(part, victim, part.player);
  part.troupe.act(part.player, Do::attack, 0, victim);
  if (!gasps_first) last_gasp(part, victim, part.player);
  if (part.whim.one_in(2)) part.troupe.tick();
  part.troupe.act(part.player, Do::interact);
}

void head_for_the_exit(const Part& part) {
  if (!part.troupe.walk({{part.player, exit_for(part), 24 * pixel}})) return;
  if (!await_extraction(part.troupe, part.player, part.whim.pick({1, 1, 5, 30}))) return;
  if (part.whim.one_in(3)) last_gasp(part, part.player, part.player);
  part.troupe.tick();
  if (part.whim.one_in(3)) last_gasp(part, part.player, part.player);
}

void die_on_the_exit(const Part& part) {
  const Point exit = exit_for(part);
  const PlayerId killer = cast_another(part);
  if (!bring_to_the_brink(part.troupe, killer, part.player)) return;
  if (!part.troupe.walk({{part.player, exit, 20 * pixel}, {killer, exit, 44 * pixel}})) return;
  if (await_extraction(part.troupe, part.player, part.whim.pick({1, 1, 2, 9})))
    part.troupe.act(killer, Do::attack, 0, part.player);
  part.troupe.tick();
}

}  // namespace cairn::cave
