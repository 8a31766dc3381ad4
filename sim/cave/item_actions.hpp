// The verbs that move items between ground, bag and body.
#pragma once

#include "sim/cave/scene.hpp"

namespace cairn::cave {

Refusal interact(Scene& scene, Player& player, std::int64_t pile, std::int64_t item);
Refusal equip(Scene& scene, Player& player, std::int64_t item);
Refusal unequip(Scene& scene, Player& player, std::string_view slot);
Refusal use(Scene& scene, Player& player, std::int64_t item);
Refusal discard(Scene& scene, Player& player, std::int64_t item);

}  // namespace cairn::cave
