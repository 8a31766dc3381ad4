// One HTML file that shows a run or a campaign, and needs no server or network.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

// As JSON, deflated and in base 64. Nothing in that can be taken for markup.
std::string packed(const Value& data);
std::string make_page(const Value& data);

// Made from harness/view/page/ by the build.
Files page_files();

}  // namespace cairn
