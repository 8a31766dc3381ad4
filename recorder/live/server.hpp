// Serves a host over TCP, on one thread, at a steady rate of ticks.
#pragma once

#include "recorder/live/address.hpp"
#include "recorder/live/host.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

struct ServerLimits {
  std::size_t connections = 128;
  int actions_per_tick = 8;  // From one client. Its further ones wait their turn.
  double handshake_s = 5;
  std::size_t send_queue_bytes = std::size_t{4} << 20U;
};

struct ServerOptions {
  Address address{};
  std::string token{};  // Needed to listen beyond loopback.
  double ticks_per_second = 20;
  std::optional<Tick> most_ticks{};
  std::uint32_t least_players = 0;  // The first tick waits for them.
  ServerLimits limits{};
  std::function<void(const std::string&)> on_news = [](const std::string& /*news*/) {};
};

struct ServerResult {
  std::string stop;
  bool log_is_whole = true;
  Tick late_ticks = 0;  // Begun after the next was due.
};

class Server {
 public:
  // Listens from here on. Throws Error.
  explicit Server(ServerOptions options);
  ~Server();

  Address address() const;
  // Until the run is finished, the ticks are up, or SIGINT or SIGTERM comes. It seals the log.
  ServerResult run(Host& host);

 private:
  class Network;
  std::unique_ptr<Network> network_;
};

}  // namespace cairn
