// The cave's pack format and loot events, which other games may use too.
#pragma once

#include <string>
#include <vector>
#include "harness/kit/loot_format.hpp"

namespace cairn::cave {

const LootFormat& loot_format();
std::vector<std::string> item_check_names();

}  // namespace cairn::cave
