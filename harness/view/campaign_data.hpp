// All that the page of a campaign shows. types.d.ts describes it.
#pragma once

#include "harness/coverage/coverage.hpp"
#include "harness/fuzz/fuzz_report.hpp"
#include "harness/remote/games.hpp"

namespace cairn {

// Replays the log of each finding, for a page of its own.
Value campaign_data(const FuzzReport& report, const Firsts& firsts, const LoadedGame& game,
                    Games& games, const SuggestedFlags& flags);
// Each line with how it ran, and perhaps with its text.
Value coverage_data(const Coverage& coverage, const FuzzReport& report, bool with_source);

}  // namespace cairn
