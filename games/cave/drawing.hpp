// The cave as the viewer shows it.
#pragma once

#include "harness/kit/drawing.hpp"
#include "sim/core/game.hpp"

namespace cairn::cave {

Drawing draw(const Run& run);

}  // namespace cairn::cave
