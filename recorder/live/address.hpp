// HOST:PORT, as the command line gives it.
#pragma once

#include <string>
#include <string_view>

namespace cairn {

struct Address {
  std::string host = "127.0.0.1";
  std::string port = "0";
};

// The host may be left out, and an IPv6 one stands in brackets. `flag` opens errors.
Address parse_address(std::string_view text, std::string_view flag);
std::string to_text(const Address& address);

}  // namespace cairn
