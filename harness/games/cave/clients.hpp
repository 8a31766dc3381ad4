// The cave's two kinds of client: a bot, and a person at a terminal.
#pragma once

#include "harness/extras.hpp"

namespace cairn::cave {

ClientBot make_client_bot(Seed seed);
// Gives a word on how it went.
std::string play_in_terminal(Client& client);

}  // namespace cairn::cave
