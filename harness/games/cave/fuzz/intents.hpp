// What a fuzzed player may set out to do. Each is a short scene, which gives up when it must.
#pragma once

#include "harness/games/cave/fuzz/troupe.hpp"

namespace cairn::cave {

struct Part {
  Troupe& troupe;
  PlayerId player;  // Inside when the scene begins.
  Whim& whim;
};

void arrive_laden(const Part& part);
void loot_a_pile(const Part& part);
void race_for_a_pile(const Part& part);
void change_gear(const Part& part);
void use_an_item(const Part& part);
void drop_and_retake(const Part& part);

void hunt(const Part& part);
void lure(const Part& part);
void duel(const Part& part);
void head_for_the_exit(const Part& part);
void die_on_the_exit(const Part& part);

}  // namespace cairn::cave
