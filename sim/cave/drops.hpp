// How items come into a run: from chests, killed enemies and starter kits.
#pragma once

#include "sim/cave/scene.hpp"

namespace cairn::cave {

void fill_chests(Scene& scene);
void drop_from_enemy(Scene& scene, std::size_t enemy);
Items roll_starter_kit(Scene& scene, PlayerId player);

PileId make_pile(State& state, Point position, Items items, bool chest = false);

}  // namespace cairn::cave
