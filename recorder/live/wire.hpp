// The messages of a live run, to and from bytes.
#pragma once

#include <variant>

#include "sim/core/game.hpp"

namespace cairn::wire {

constexpr std::uint32_t protocol = 1;
constexpr std::size_t length_bytes = 4;
constexpr std::size_t most_client_bytes = 4'096;
constexpr std::size_t most_server_bytes = std::size_t{16} << 20U;

struct Hello {
  std::uint32_t protocol = wire::protocol;
  std::string token{};
};

struct Act {
  std::string verb;
  Object args{};
};

struct Welcome {
  std::uint32_t player = 0;
  std::string run;
  GameInfo info;
};

struct Update {
  Tick tick = 0;
  Object changed{};
};

struct Refusal {
  std::string reason;
};

using ClientMessage = std::variant<Hello, Act>;
using ServerMessage = std::variant<Welcome, Update, Refusal>;

// With the length in front.
std::string encode(const ClientMessage& message);
std::string encode(const ServerMessage& message);

// All throw Error. The last two take what follows the length.
std::size_t read_length(std::string_view first_bytes, std::size_t most);
ClientMessage decode_client_message(std::string_view bytes);
ServerMessage decode_server_message(std::string_view bytes);

}  // namespace cairn::wire
