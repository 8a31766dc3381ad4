// Steps this build and another through one log's actions, side by side.
#pragma once

#include "harness/games.hpp"
#include "harness/replay/report.hpp"

namespace cairn {

// If the two differ, that replaces the report's finding.
void compare_in_lockstep(Report& report, const std::string& path, const Subject& subject,
                         Games& other_build);

}  // namespace cairn
