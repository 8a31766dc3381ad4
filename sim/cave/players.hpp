// A player's way through a run: in by a spawn, about the cave, and out by one of four outcomes.
#pragma once

#include "sim/cave/scene.hpp"

namespace cairn::cave {

// `loadout` is JSON text, or empty for the starter kit.
Refusal join(Scene& scene, std::uint32_t number, std::string_view loadout);
Refusal steer(Player& player, std::int64_t dx, std::int64_t dy);
// By death or by leaving: all that the player has becomes one pile.
void spill(Scene& scene, Player& player, Status outcome);

void move_players(Scene& scene);
void extract_players(Scene& scene);
void end_run(Scene& scene);

}  // namespace cairn::cave
