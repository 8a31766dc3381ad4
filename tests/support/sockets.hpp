// Bare sockets on 127.0.0.1, for clients that misbehave and a network that does.
#pragma once

#include <kj/io.h>

#include <string>
#include <thread>
#include <vector>

namespace cairn::test {

class RawClient {
 public:
  explicit RawClient(const std::string& address);

  // False once the other side has hung up.
  bool send(std::string_view bytes) const;
  std::string read_to_end() const;
  int descriptor() const { return socket_.get(); }

 private:
  kj::AutoCloseFd socket_;
};

// Passes bytes on, but delays and merges them, or splits them into single ones. It cuts every
// fourth connection in the middle of a message.
class RoughProxy {
 public:
  RoughProxy(const std::string& server, int connections);

  std::string address() const { return address_; }

 private:
  kj::AutoCloseFd listener_;
  std::string address_;
  std::jthread acceptor_;
};

}  // namespace cairn::test
