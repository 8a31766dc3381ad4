// A person playing the cave at a terminal.
#pragma once

#include "harness/kit.hpp"

namespace cairn::cave {

// Gives a word on how it went.
std::string play_in_terminal(ServerLink& client);

}  // namespace cairn::cave
