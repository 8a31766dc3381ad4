// What enemies do: wait, chase, attack and go home. They draw no random numbers.
#pragma once

#include "sim/cave/scene.hpp"

namespace cairn::cave {

void move_enemies(Scene& scene);

}  // namespace cairn::cave
