// The intents that are about life and death.
#include "games/cave/fuzz/intents.hpp"
#include "sim/cave/combat.hpp"

namespace cairn::cave {
namespace {

constexpr int most_fighting_ticks = 400;

std::optional<std::size_t> choose_enemy(const Turn& turn) {
  std::vector<std::size_t> living;
  for (std::size_t i = 0; i < turn.party.state().enemies.size(); ++i) {
    if (turn.party.state().enemies[i].alive()) living.push_back(i);
  }
  return living.empty() ? std::nullopt : std::optional(turn.random.pick(living));
}

// Until the enemy is dead or has taken this many blows. An eager player tries at every tick.
void beat(ScriptedPlayers& party, const std::vector<PlayerId>& hunters, std::size_t place,
          int blows, bool eager) {
  const Enemy& enemy = party.state().enemies[place];
  for (int ticks = 0; ticks < most_fighting_ticks && blows > 0 && enemy.alive(); ++ticks) {
    bool all_ready = true;
    for (const PlayerId id : hunters) {
      if (party.inside(id) == nullptr) return;
      all_ready = party.approach({id, enemy.position, attack_reach}) &&
                  party.inside(id)->cooldown_ticks == 0 && all_ready;
    }
    for (const PlayerId id : hunters) {
      if (all_ready || eager) party.act(id, Do::attack, eager ? 0 : place + 1);
    }
    blows -= all_ready ? 1 : 0;
    if (!party.tick()) return;
  }
}

// True when the attacker stands ready for a blow that will kill.
bool bring_to_the_brink(ScriptedPlayers& party, PlayerId attacker, PlayerId victim) {
  for (int ticks = 0; ticks < most_fighting_ticks; ++ticks) {
    const Player* strong = party.inside(attacker);
    const Player* weak = party.inside(victim);
    if (strong == nullptr || weak == nullptr) return false;
    party.steer(*weak, {});
    if (party.approach({attacker, weak->position, pickup_reach}) && strong->cooldown_ticks == 0) {
      if (weak->health <=
          damage_through(strong->gear->abilities.damage, weak->gear->abilities.armor))
        return true;
      party.act(attacker, Do::attack, 0, victim);
    }
    if (!party.tick()) return false;
  }
  return false;
}

PlayerId someone_else(const Turn& turn) {
  return turn.party.someone(static_cast<std::uint32_t>(turn.random.word()), turn.player);
}

// Whatever a player might try in the very tick of their death or their extraction.
void last_gasp(const Turn& turn, PlayerId dying, PlayerId other) {
  const int random = turn.random.below(6);
  if (random < 2) turn.party.act(dying, Do::leave);
  if (random == 2) turn.party.act(dying, Do::attack, 0, other);
  if (random == 3) drop_and_retake({turn.party, dying, turn.random});
  if (random == 4) use_an_item({turn.party, dying, turn.random});
}

// Waits until this many ticks are left of an extraction. False if it does not come to that.
bool await_extraction(ScriptedPlayers& party, PlayerId id, int ticks_left) {
  for (int ticks = 0; ticks < most_fighting_ticks; ++ticks) {
    const Player* player = party.inside(id);
    if (player == nullptr) return false;
    if (player->exit_ticks + ticks_left >= player->gear->abilities.extract_ticks) return true;
    if (!party.tick()) return false;
  }
  return false;
}

Point exit_for(const Turn& turn) {
  return nearest_exit(turn.party.run().cave().grid, turn.party.inside(turn.player)->position);
}

}  // namespace

void hunt(const Turn& turn) {
  const auto enemy = choose_enemy(turn);
  if (!enemy) return;
  std::vector<PlayerId> hunters{turn.player};
  if (turn.random.one_in(4)) hunters.push_back(someone_else(turn));
  beat(turn.party, hunters, *enemy, 40, turn.random.one_in(8));
  if (turn.random.one_in(3)) turn.party.act(turn.player, Do::attack, *enemy + 1);
  if (turn.random.one_in(2)) turn.party.act(turn.player, Do::interact);
}

// Draws an enemy away from home, runs off, and comes back for it.
void lure(const Turn& turn) {
  const auto enemy = choose_enemy(turn);
  if (!enemy ||
      !turn.party.walk({{turn.player, turn.party.state().enemies[*enemy].position, 28 * pixel}}))
    return;
  if (turn.random.one_in(2)) beat(turn.party, {turn.player}, *enemy, 1, false);
  turn.party.walk(
      {{turn.player, centre_of(turn.random.pick(turn.party.run().cave().spawns)), pickup_reach}});
  turn.party.planned().wait(turn.random.pick({0, 3, 40}));
  beat(turn.party, {turn.player}, *enemy, 40, false);
  turn.party.planned().wait(turn.random.pick({0, 40}));
}

void duel(const Turn& turn) {
  const PlayerId victim = someone_else(turn);
  if (!bring_to_the_brink(turn.party, turn.player, victim) || turn.random.one_in(4)) return;
  const bool gasps_first = turn.random.one_in(3);
  if (gasps_first) last_gasp(turn, victim, turn.player);
  turn.party.act(turn.player, Do::attack, 0, victim);
  if (!gasps_first) last_gasp(turn, victim, turn.player);
  if (turn.random.one_in(2)) turn.party.tick();
  turn.party.act(turn.player, Do::interact);
}

void head_for_the_exit(const Turn& turn) {
  if (!turn.party.walk({{turn.player, exit_for(turn), 24 * pixel}})) return;
  if (!await_extraction(turn.party, turn.player, turn.random.pick({1, 1, 5, 30}))) return;
  if (turn.random.one_in(3)) last_gasp(turn, turn.player, turn.player);
  turn.party.tick();
  if (turn.random.one_in(3)) last_gasp(turn, turn.player, turn.player);
}

void die_on_the_exit(const Turn& turn) {
  const Point exit = exit_for(turn);
  const PlayerId killer = someone_else(turn);
  if (!bring_to_the_brink(turn.party, killer, turn.player)) return;
  if (!turn.party.walk({{turn.player, exit, 20 * pixel}, {killer, exit, 44 * pixel}})) return;
  if (await_extraction(turn.party, turn.player, turn.random.pick({1, 1, 2, 9})))
    turn.party.act(killer, Do::attack, 0, turn.player);
  turn.party.tick();
}

}  // namespace cairn::cave
