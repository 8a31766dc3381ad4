#include "harness/process/sockets.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>

#include "recorder/io/files.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

struct SocketName {
  explicit SocketName(int socket) { getsockname(socket, get(), &size); }

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }

  sockaddr_storage storage{};
  socklen_t size = sizeof(storage);
};

std::shared_ptr<addrinfo> resolve(const Address& address) {
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(address.host.c_str(), address.port.c_str(), &wanted, &found))
    fail("--listen {}: {}", to_text(address), gai_strerror(error));
  return {found, freeaddrinfo};
}

Address in_numbers(const sockaddr* name, socklen_t size) {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(name, size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return {host.data(), port.data()};
}

void turn_on(int socket, int level, int option) {
  const int on = 1;
  setsockopt(socket, level, option, &on, sizeof(on));
}

}  // namespace

kj::AutoCloseFd listen_on(const Address& address) {
  const std::shared_ptr<addrinfo> place = resolve(address);
  kj::AutoCloseFd listener(socket(place->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  turn_on(listener, SOL_SOCKET, SO_REUSEADDR);
  if (bind(listener, place->ai_addr, place->ai_addrlen) == 0 && listen(listener, SOMAXCONN) == 0)
    return listener;
  if (errno != EADDRINUSE) fail_system(to_text(address), "listen");
  return {};
}

Address address_of(int listener) {
  SocketName name(listener);
  return in_numbers(name.get(), name.size);
}

bool is_loopback(const Address& address) {
  const std::shared_ptr<addrinfo> place = resolve(address);
  const std::string host = in_numbers(place->ai_addr, place->ai_addrlen).host;
  return host.starts_with("127.") || host == "::1";
}

kj::AutoCloseFd accept_line(int listener) {
  kj::AutoCloseFd line(accept4(listener, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  turn_on(line, IPPROTO_TCP, TCP_NODELAY);
  return line;
}

void write_some(int descriptor, std::string& text) {
  if (text.empty()) return;
  const ssize_t written = send(descriptor, text.data(), text.size(), MSG_NOSIGNAL);
  text.erase(0, written >= 0      ? static_cast<std::size_t>(written)
                : errno == EAGAIN ? 0
                                  : text.size());
}

kj::AutoCloseFd listen_locally() {
  kj::AutoCloseFd listener(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  const sockaddr nameless{AF_UNIX, {}};
  if (bind(listener, &nameless, sizeof(sa_family_t)) != 0 || listen(listener, SOMAXCONN) != 0)
    fail_system("a local socket", "listen");
  return listener;
}

kj::AutoCloseFd connect_locally(int listener) {
  SocketName name(listener);
  kj::AutoCloseFd line(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(line, name.get(), name.size) != 0) fail_system("a local socket", "connect");
  fcntl(line, F_SETFL, O_NONBLOCK);
  return line;
}

bool is_our_own(int local_line) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  return getsockopt(local_line, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == getuid();
}

}  // namespace cairn
