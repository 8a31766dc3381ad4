#include "tests/support/sockets.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>

#include "recorder/io/files.hpp"
#include "recorder/io/pipe.hpp"
#include "recorder/live/address.hpp"
#include "sim/core/pcg.hpp"

namespace cairn::test {
namespace {

constexpr std::size_t bytes_before_a_cut = 100'003;  // Messages end at multiples of 4.

sockaddr_in loopback(int port) {
  return {AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}, {}};
}

kj::AutoCloseFd new_socket() {
  return kj::AutoCloseFd(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

bool send_all(int socket, std::string_view bytes) {
  return ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL) == std::ssize(bytes);
}

void relay(int from, int to, std::size_t most_bytes, Pcg dice) {
  const int on = 1;
  setsockopt(to, IPPROTO_TCP, TCP_NODELAY, &on, sizeof(on));
  for (std::string bytes; most_bytes > 0 && read_some(from, bytes); bytes.clear()) {
    const std::string_view part = std::string_view(bytes).substr(0, most_bytes);
    most_bytes -= part.size();
    const std::size_t singly = dice.below(4) == 0 ? std::min<std::size_t>(part.size(), 40) : 0;
    for (std::size_t i = 0; i < singly; ++i) send_all(to, part.substr(i, 1));
    send_all(to, part.substr(singly));
    if (dice.below(16) == 0) std::this_thread::sleep_for(std::chrono::milliseconds(dice.below(12)));
  }
  shutdown(to, SHUT_WR);
  if (most_bytes == 0) shutdown(from, SHUT_RDWR);
}

}  // namespace

RawClient::RawClient(const std::string& address) : socket_(new_socket()) {
  const sockaddr_in server = loopback(std::stoi(parse_address(address, "address").port));
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof(server)) != 0)
    fail_system(address, "connect");
}

bool RawClient::send(std::string_view bytes) const { return send_all(socket_, bytes); }

std::string RawClient::read_to_end() const {
  std::string bytes;
  while (read_some(socket_, bytes)) continue;
  return bytes;
}

RoughProxy::RoughProxy(const std::string& server, int connections) : listener_(new_socket()) {
  sockaddr_in own = loopback(0);
  socklen_t size = sizeof(own);
  auto* const general = reinterpret_cast<sockaddr*>(&own);
  if (bind(listener_, general, size) != 0 || listen(listener_, connections) != 0 ||
      getsockname(listener_, general, &size) != 0)
    fail_system("the proxy", "listen");
  address_ = "127.0.0.1:" + std::to_string(ntohs(own.sin_port));
  acceptor_ = std::jthread([this, server, connections] {
    std::vector<std::jthread> links;
    for (unsigned i = 0; static_cast<int>(i) < connections && can_read(listener_, 30'000); ++i) {
      links.emplace_back([accepted = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC), server,
                          i] {
        const kj::AutoCloseFd client(accepted);
        const RawClient upstream(server);
        const std::jthread up(relay, client.get(), upstream.descriptor(), SIZE_MAX, Pcg::seeded(i));
        relay(upstream.descriptor(), client, i % 4 == 3 ? bytes_before_a_cut : SIZE_MAX,
              Pcg::seeded(~i));
      });
    }
  });
}

}  // namespace cairn::test
