// The definitions that differ between two packs, whatever the game. Layout is no difference.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

// "tables.json: grunt.entries[0].weight: 60 != 50"
std::vector<std::string> pack_changes(const Files& before, const Files& after);

}  // namespace cairn
