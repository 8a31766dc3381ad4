// The cave as the viewer shows it.
#pragma once

#include "harness/view/reel.hpp"

namespace cairn::cave {

std::unique_ptr<Stage> make_stage(const Run& run);

}  // namespace cairn::cave
