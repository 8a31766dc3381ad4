// A bot at the far end of a connection.
#pragma once

#include "harness/extras.hpp"
#include "recorder/live/client.hpp"

namespace cairn {

// The extras of the game that the server hosts. Throws Error if it is none of these.
const Extras& extras_for(const Client& client, const Kits& kits);

// Plays until its player is out, the server hangs up, or Ctrl-C.
void play_as_bot(Client& client, const ClientBot& bot);

}  // namespace cairn
