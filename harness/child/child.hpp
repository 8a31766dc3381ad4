// The game's side of the protocol in docs/outside-games.md, for any kit. It needs only the sim.
#pragma once

#include <iosfwd>

#include "harness/kit.hpp"

namespace cairn {

constexpr int protocol_version = 1;

// Answers each line of `requests` until they end.
void serve_protocol(const Kits& kits, std::istream& requests, std::ostream& replies);

}  // namespace cairn
