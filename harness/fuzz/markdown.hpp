// A campaign's report for a pull request.
#pragma once

#include "harness/fuzz/fuzz_report.hpp"

namespace cairn {

// A game's text stands only in blocks of code, which it cannot close.
std::string to_markdown(const FuzzReport& report, const Lines& overview, const Required& required,
                        const SuggestedFlags& flags);

}  // namespace cairn
