// The sockets on which a game connects to cairn. Not Asio, whose reactor a fork would share.
#pragma once

#include <kj/io.h>

#include "recorder/live/address.hpp"

namespace cairn {

// Nothing while another socket has the port. Throws Error.
kj::AutoCloseFd listen_on(const Address& address);
// With the port that was picked.
Address address_of(int listener);
bool is_loopback(const Address& address);
// It does not block, and sends at once. Nothing if the caller has gone again.
kj::AutoCloseFd accept_line(int listener);
// Writes what fits now, and takes that from the text.
void write_some(int descriptor, std::string& text);

// The same among this user's own processes, under a name that the kernel picks.
kj::AutoCloseFd listen_locally();
kj::AutoCloseFd connect_locally(int listener);
bool is_our_own(int local_line);

}  // namespace cairn
