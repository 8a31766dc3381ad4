// Blows: the attack verb, and what a hit does to a player.
#pragma once

#include "sim/cave/scene.hpp"

namespace cairn::cave {

Refusal attack(Scene& scene, Player& player, std::int64_t enemy, std::int64_t victim);

// `attacker_kind` is "player" or "enemy".
void hit_player(Scene& scene, std::string_view attacker_kind, int attacker, int damage,
                Player& victim);

// What is left of a blow after armor.
int damage_through(int damage, int armor);

}  // namespace cairn::cave
