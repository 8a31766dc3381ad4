// Bots and people at the far end of a connection.
#pragma once

#include "harness/kit.hpp"
#include "recorder/live/address.hpp"

namespace cairn {

// From a file, or else $CAIRN_TOKEN. A token on the command line would show in `ps`.
std::string read_token(const std::string& file);

struct ClientSetup {
  Address address;
  std::string token;
  std::string views;  // The folder in which to record what it sees, if any.
};

// Plays until its player is out, the server hangs up, or Ctrl-C. Gives how that went.
Value play_as_bot(const ClientSetup& setup, const Kits& kits, Seed seed);
std::string play_in_terminal(const ClientSetup& setup, const Kits& kits);

}  // namespace cairn
