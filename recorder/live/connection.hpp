// The server's end of one client's socket. For the server's own files only: it brings in Asio.
#pragma once

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>

#include "recorder/live/server.hpp"

namespace cairn {

namespace asio = boost::asio;

inline std::chrono::steady_clock::duration from_seconds(double seconds) {
  return std::chrono::duration_cast<std::chrono::steady_clock::duration>(
      std::chrono::duration<double>(seconds));
}

class Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(asio::ip::tcp::socket socket, Host& host, const ServerOptions& options);

  void start();
  // Tells the client of the tick just played, and lets it act again.
  void after_tick();
  // Takes no more actions, and closes once all is sent and the client has hung up, or soon anyway.
  void wind_down();
  void refuse(const std::string& reason);
  bool is_open() const { return socket_.is_open(); }

 private:
  asio::awaitable<void> listen();
  void take(const wire::ClientMessage& message);
  void send(const wire::ServerMessage& message);
  void write_queued();
  void close_after(double seconds);
  void close();

  asio::ip::tcp::socket socket_;
  Host& host_;
  const ServerOptions& options_;
  asio::steady_timer deadline_;
  asio::steady_timer next_tick_;  // Never expires: a tick cancels it.
  std::uint32_t player_ = 0;
  int actions_this_tick_ = 0;
  bool winding_down_ = false;
  std::string queued_;
  std::string being_written_;
};

}  // namespace cairn
