// Does some of a run's errands in a new one, and walks straight from each to the next.
#pragma once

#include "harness/explore/shortcuts/study.hpp"

namespace cairn::explore {

// The map keeps what is learnt on the way.
void run_errands(TestRun& run, std::span<const Errand> errands, const Script& model,
                 const Gait& gait, Map& map);

}  // namespace cairn::explore
