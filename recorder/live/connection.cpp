#include "recorder/live/connection.hpp"

#include <fcntl.h>
#include <boost/asio/as_tuple.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include "sim/core/error.hpp"

namespace cairn {
namespace {

using boost::system::error_code;

constexpr double farewell_s = 2;
constexpr int socket_buffer_bytes = 65'536;

// In a time that does not tell where they first differ.
bool same_token(std::string_view given, std::string_view wanted) {
  unsigned difference = given.size() != wanted.size() ? 1 : 0;
  for (std::size_t i = 0; i < std::min(given.size(), wanted.size()); ++i)
    difference |= static_cast<unsigned char>(given[i] ^ wanted[i]);
  return difference == 0;
}

}  // namespace

Connection::Connection(asio::ip::tcp::socket socket, Host& host, const ServerOptions& options)
    : socket_(std::move(socket)),
      host_(host),
      options_(options),
      deadline_(socket_.get_executor()),
      next_tick_(socket_.get_executor(), asio::steady_timer::time_point::max()) {}

void Connection::start() {
  fcntl(socket_.native_handle(), F_SETFD, FD_CLOEXEC);
  error_code ignored;
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  socket_.set_option(asio::socket_base::send_buffer_size(socket_buffer_bytes), ignored);
  close_after(options_.limits.handshake_s);
  asio::co_spawn(socket_.get_executor(), listen(),
                 [self = shared_from_this()](const std::exception_ptr& /*end*/) { self->close(); });
}

// Ends by an exception when the socket does.
asio::awaitable<void> Connection::listen() {
  std::string bytes;
  while (!winding_down_) {
    try {
      bytes.resize(wire::length_bytes);
      co_await asio::async_read(socket_, asio::buffer(bytes), asio::use_awaitable);
      bytes.resize(wire::read_length(bytes, wire::most_client_bytes));
      co_await asio::async_read(socket_, asio::buffer(bytes), asio::use_awaitable);
      if (!winding_down_) take(wire::decode_client_message(bytes));
    } catch (const Error& error) {
      refuse(error.what());
    }
    if (actions_this_tick_ >= options_.limits.actions_per_tick && is_open())
      co_await next_tick_.async_wait(asio::as_tuple(asio::use_awaitable));
  }
  // Closing with input unread would reset the connection, and could lose the client its last news.
  bytes.resize(wire::most_client_bytes);
  for (std::size_t read = 0; read < options_.limits.send_queue_bytes;)
    read += co_await socket_.async_read_some(asio::buffer(bytes), asio::use_awaitable);
}

void Connection::take(const wire::ClientMessage& message) {
  const auto* hello = std::get_if<wire::Hello>(&message);
  if ((hello != nullptr) != (player_ == 0)) fail("hello must come first, and once");
  if (hello == nullptr) {
    ++actions_this_tick_;
    return host_.submit(player_, std::get<wire::Act>(message));
  }
  if (hello->protocol != wire::protocol)
    fail("this server speaks protocol {}, not {}", wire::protocol, hello->protocol);
  if (!options_.token.empty() && !same_token(hello->token, options_.token))
    fail("the join token is missing or wrong");
  const wire::Welcome welcome = host_.admit();
  player_ = welcome.player;
  deadline_.expires_at(asio::steady_timer::time_point::max());
  options_.on_news(fmt::format("player {} joins", player_));
  send(welcome);
}

void Connection::after_tick() {
  actions_this_tick_ = 0;
  next_tick_.cancel();
  if (!host_.is_playing(player_)) return;
  send(host_.update_for(player_));
  if (!host_.is_playing(player_)) wind_down();
}

void Connection::refuse(const std::string& reason) {
  if (winding_down_) return;
  if (player_ != 0) options_.on_news(fmt::format("player {} is dropped: {}", player_, reason));
  send(wire::Refusal{reason});
  wind_down();
}

void Connection::wind_down() {
  if (std::exchange(winding_down_, true) || !is_open()) return;
  host_.dismiss(player_);
  next_tick_.cancel();
  close_after(farewell_s);
  write_queued();
}

void Connection::send(const wire::ServerMessage& message) {
  if (queued_.size() + being_written_.size() > options_.limits.send_queue_bytes) {
    options_.on_news(
        fmt::format("player {} is dropped: it does not read what it is sent", player_));
    return close();
  }
  queued_ += wire::encode(message);
  write_queued();
}

void Connection::write_queued() {
  if (!being_written_.empty() || !is_open()) return;
  error_code ignored;
  if (queued_.empty() && winding_down_) socket_.shutdown(asio::socket_base::shutdown_send, ignored);
  if (queued_.empty()) return;
  std::swap(queued_, being_written_);
  asio::async_write(socket_, asio::buffer(being_written_),
                    [self = shared_from_this()](error_code error, std::size_t /*bytes*/) {
                      self->being_written_.clear();
                      if (error) return self->close();
                      if (self->winding_down_) self->close_after(farewell_s);
                      self->write_queued();
                    });
}

void Connection::close_after(double seconds) {
  deadline_.expires_after(from_seconds(seconds));
  deadline_.async_wait([self = shared_from_this()](error_code cancelled) {
    if (!cancelled && self->deadline_.expiry() <= std::chrono::steady_clock::now()) self->close();
  });
}

void Connection::close() {
  if (host_.is_playing(player_)) options_.on_news(fmt::format("player {} disconnects", player_));
  host_.dismiss(player_);
  winding_down_ = true;
  error_code ignored;
  socket_.close(ignored);
  deadline_.cancel();
  next_tick_.cancel();
}

}  // namespace cairn
