// One HTML file that plays a run back, and needs no server or network.
#pragma once

#include "harness/replay/report.hpp"
#include "harness/subject.hpp"

namespace cairn {

// Plays the report's log, up to but not into a tick that the sim does not survive.
std::string make_page(const Subject& subject, const Report& report);

// Made from harness/view/page/ by the build.
Files page_files();

}  // namespace cairn
