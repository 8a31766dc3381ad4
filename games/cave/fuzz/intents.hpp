// What a fuzzed player may set out to do. Each is a short routine, which gives up when it must.
#pragma once

#include "games/cave/fuzz/scripted_players.hpp"
#include "harness/kit/planner.hpp"

namespace cairn::cave {

struct Turn {
  ScriptedPlayers& party;
  PlayerId player;  // Inside when the intent begins.
  FuzzRandom& random;
};

void arrive_laden(const Turn& turn);
void loot_a_pile(const Turn& turn);
void race_for_a_pile(const Turn& turn);
void change_gear(const Turn& turn);
void use_an_item(const Turn& turn);
void drop_and_retake(const Turn& turn);

void hunt(const Turn& turn);
void lure(const Turn& turn);
void duel(const Turn& turn);
void head_for_the_exit(const Turn& turn);
void die_on_the_exit(const Turn& turn);

}  // namespace cairn::cave
