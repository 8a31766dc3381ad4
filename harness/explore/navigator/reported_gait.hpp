// The gait of a game whose clients say where they are, and may say nothing far from where they
// were.
#pragma once

#include "harness/explore/navigator/trial_ground.hpp"

namespace cairn::explore {

// Nothing unless some numbers of the state follow the control's point.
std::optional<Gait> find_reported_gait(TrialGround& ground, const Control& control);

}  // namespace cairn::explore
