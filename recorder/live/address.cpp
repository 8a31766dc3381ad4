#include "recorder/live/address.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace cairn {

Address parse_address(std::string_view text, std::string_view flag) {
  const std::size_t colon = text.rfind(':');
  const std::string_view port = text.substr(colon + 1);
  if (!parse_integer<std::uint16_t>(port))
    fail("{} {}: expected HOST:PORT, with a port from 0 to 65535", flag, quote(text));
  std::string_view host = text.substr(0, colon == std::string_view::npos ? 0 : colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  return {host.empty() ? Address().host : std::string(host), std::string(port)};
}

std::string to_text(const Address& address) {
  return address.host.find(':') == std::string::npos
             ? address.host + ':' + address.port
             : fmt::format("[{}]:{}", address.host, address.port);
}

}  // namespace cairn
