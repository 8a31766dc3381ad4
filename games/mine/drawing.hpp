// The mine as the viewer shows it.
#pragma once

#include "harness/kit/drawing.hpp"
#include "sim/core/game.hpp"

namespace cairn::mine {

Drawing draw(const Run& run);

}  // namespace cairn::mine
