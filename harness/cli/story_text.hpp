// An item's story, for the terminal.
#pragma once

#include "harness/replay/stories.hpp"

namespace cairn::cli {

void print_story(const Story& story, const GameInfo& info);

}  // namespace cairn::cli
