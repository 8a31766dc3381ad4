#include "recorder/live/server.hpp"

#include <fcntl.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/use_awaitable.hpp>

#include <chrono>
#include "recorder/live/connection.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

using asio::ip::tcp;

class Server::Network {
 public:
  explicit Network(ServerOptions options) : options_(std::move(options)) {
    const tcp::endpoint endpoint =
        *tcp::resolver(io_).resolve(options_.address.host, options_.address.port).begin();
    if (!endpoint.address().is_loopback() && options_.token.empty()) {
      fail("listening beyond loopback, on {}, needs a join token: use --token-file or CAIRN_TOKEN",
           options_.address.host);
    }
    acceptor_ = tcp::acceptor(io_, endpoint);
    fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);  // A game's process must not hold it.
  }

  Address address() const {
    return {acceptor_.local_endpoint().address().to_string(),
            std::to_string(acceptor_.local_endpoint().port())};
  }

  ServerResult run(Host& host) {
    const auto rethrow = [](const std::exception_ptr& error) {
      if (error) std::rethrow_exception(error);
    };
    signals_.async_wait([this](boost::system::error_code cancelled, int /*signal*/) {
      if (!cancelled) result_.stop = stop::signal;
      clock_.cancel();
    });
    asio::co_spawn(io_, accept(host), rethrow);
    asio::co_spawn(io_, keep_time(host), rethrow);
    io_.run();
    return result_;
  }

 private:
  asio::awaitable<void> accept(Host& host) {
    for (bool has_complained = false; acceptor_.is_open();) {
      auto accepted = co_await acceptor_.async_accept(asio::as_tuple(asio::use_awaitable));
      if (std::get<0>(accepted) && acceptor_.is_open()) {
        if (!std::exchange(has_complained, true))
          options_.on_news("cannot take a connection: " + std::get<0>(accepted).message());
        // With no descriptor to spare, say, another try would fail again at once.
        asio::steady_timer pause(io_, std::chrono::milliseconds(50));
        co_await pause.async_wait(asio::use_awaitable);
        continue;
      }
      std::erase_if(connections_, [](const auto& each) { return !each->is_open(); });
      // One too many is simply closed: holding it for a farewell would lift the limit.
      if (connections_.size() >= options_.limits.connections || !acceptor_.is_open()) continue;
      connections_.push_back(
          std::make_shared<Connection>(std::move(std::get<1>(accepted)), host, options_));
      connections_.back()->start();
    }
  }

  // Each tick is due at a time counted from the start, so that lateness does not add up.
  asio::awaitable<void> keep_time(Host& host) {
    while (host.players_admitted() < options_.least_players && result_.stop.empty()) {
      clock_.expires_after(std::chrono::milliseconds(5));
      co_await clock_.async_wait(asio::as_tuple(asio::use_awaitable));
    }
    const auto start = std::chrono::steady_clock::now();
    const auto due = [&](Tick tick) {
      return start + from_seconds(static_cast<double>(tick) / options_.ticks_per_second);
    };
    while (!host.finished() && host.ticks() < options_.most_ticks.value_or(limits::ticks_per_log)) {
      clock_.expires_at(due(host.ticks()));
      co_await clock_.async_wait(asio::as_tuple(asio::use_awaitable));
      if (!result_.stop.empty()) break;
      result_.late_ticks += std::chrono::steady_clock::now() > due(host.ticks() + 1) ? 1 : 0;
      host.play_tick();
      for (const auto& connection : connections_) connection->after_tick();
    }
    if (result_.stop.empty()) result_.stop = host.finished() ? stop::finished : stop::stopped;
    acceptor_.close();
    signals_.cancel();
    result_.log_is_whole = host.seal(result_.stop);
    for (const auto& connection : connections_) connection->wind_down();
  }

  ServerOptions options_;
  asio::io_context io_{1};
  asio::signal_set signals_{io_, SIGINT, SIGTERM};
  tcp::acceptor acceptor_{io_};
  asio::steady_timer clock_{io_};
  std::vector<std::shared_ptr<Connection>> connections_;
  ServerResult result_;
};

Server::Server(ServerOptions options) {
  const std::string address = to_text(options.address);
  try {
    network_ = std::make_unique<Network>(std::move(options));
  } catch (const boost::system::system_error& error) {
    fail("{}: cannot listen: {}", address, error.code().message());
  }
}

Server::~Server() = default;

Address Server::address() const { return network_->address(); }

ServerResult Server::run(Host& host) { return network_->run(host); }

}  // namespace cairn
