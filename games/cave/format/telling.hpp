// The cave's events as parts of an item's story.
#pragma once

#include "harness/kit/loot_format.hpp"
#include "sim/core/events.hpp"

namespace cairn::cave {

std::optional<Telling> tell_event(const Event& event);

}  // namespace cairn::cave
