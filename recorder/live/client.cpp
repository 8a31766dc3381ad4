#include "recorder/live/client.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>

#include "recorder/io/pipe.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

namespace asio = boost::asio;

constexpr int welcome_wait_ms = 10'000;

}  // namespace

struct Client::Socket {
  asio::io_context io{1};
  asio::ip::tcp::socket stream{io};
};

Client::Client(const Address& address, const std::string& token)
    : server_(to_text(address)), socket_(std::make_unique<Socket>()) {
  try {
    asio::connect(socket_->stream,
                  asio::ip::tcp::resolver(socket_->io).resolve(address.host, address.port));
    socket_->stream.set_option(asio::ip::tcp::no_delay(true));
  } catch (const boost::system::system_error& error) {
    fail("{}: cannot connect: {}", server_, error.code().message());
  }
  write(wire::Hello{wire::protocol, token});
  while (welcome_.player == 0) {
    if (!can_read(socket_->stream.native_handle(), welcome_wait_ms) || !receive(0)) {
      fail("{}: no welcome came; the server may be full, or not cairn's", server_);
    }
  }
}

Client::~Client() = default;

bool Client::receive(int wait_ms) try {
  const int descriptor = socket_->stream.native_handle();
  const bool open = !can_read(descriptor, wait_ms) || read_some(descriptor, received_);
  std::string_view rest = received_;
  // Updates that come with the welcome wait until their listener has had a chance to be set.
  for (const bool welcomed = welcome_.player != 0;
       rest.size() >= wire::length_bytes && welcomed == (welcome_.player != 0);) {
    const std::size_t length = wire::read_length(rest, wire::most_server_bytes);
    if (rest.size() < wire::length_bytes + length) break;
    take(wire::decode_server_message(rest.substr(wire::length_bytes, length)));
    rest.remove_prefix(wire::length_bytes + length);
  }
  received_.erase(0, received_.size() - rest.size());
  return open;
} catch (const Error& error) {
  fail("{}: {}", server_, error.what());
}

void Client::take(wire::ServerMessage message) {
  if (const auto* refusal = std::get_if<wire::Refusal>(&message))
    fail("refused: {}", refusal->reason);
  if (std::holds_alternative<wire::Welcome>(message) != (welcome_.player == 0))
    fail("a welcome must come first, and once");
  if (auto* welcome = std::get_if<wire::Welcome>(&message)) {
    welcome_ = std::move(*welcome);
    return;
  }
  const auto& update = std::get<wire::Update>(message);
  for (const Member& part : update.changed) picture_.set(part.key, part.value);
  last_tick_ = update.tick;
  if (on_update) on_update(update);
}

void Client::send(const Action& action) {
  Object args = action_to_value(action, welcome_.info.verbs).members();
  std::erase_if(args,
                [](const Member& member) { return member.key == "player" || member.key == "do"; });
  write(wire::Act{welcome_.info.verbs.at(action.verb).name, std::move(args)});
}

// If the server has hung up, `receive` will say so, after all that it sent before.
void Client::write(const wire::ClientMessage& message) {
  boost::system::error_code ignored;
  asio::write(socket_->stream, asio::buffer(wire::encode(message)), ignored);
}

}  // namespace cairn
