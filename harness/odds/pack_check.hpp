// All that is wrong with a pack, in the eyes of cairn and of a game in a child process.
#pragma once

#include "harness/remote/games.hpp"

namespace cairn {

// A child is asked to start a run with the pack. Throws Error if there is no pack.
Problems check_whole_pack(const Games& games, const Kit& game, const Files& pack,
                          const std::string& folder);

}  // namespace cairn
