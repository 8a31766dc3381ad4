// What to do after a campaign that found nothing, as far as that follows from what it saw.
#pragma once

#include "harness/coverage/coverage.hpp"
#include "harness/fuzz/fuzz_report.hpp"

namespace cairn {

// Whether anything was still being reached, and the one offer or flag most likely to help.
Lines advice_for(const FuzzReport& report, const LoadedGame& game, const Firsts& firsts,
                 const std::optional<Coverage>& coverage);

}  // namespace cairn
