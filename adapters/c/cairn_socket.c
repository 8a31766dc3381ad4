// Optional: connects to `cairn --listen` when CAIRN_ADDRESS is set. Windows needs -lws2_32.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#define CAIRN_INTERNAL
#include "cairn.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { RETRY_MS = 100, PATIENCE_MS = 30000 };

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>

static void start_sockets(void) { WSAStartup(MAKEWORD(2, 2), &(WSADATA){0}); }
static void keep_private(SOCKET socket) {
  SetHandleInformation((HANDLE)socket, HANDLE_FLAG_INHERIT, 0);
}
static bool was_refused(void) { return WSAGetLastError() == WSAECONNREFUSED; }
static void pause_ms(int milliseconds) { Sleep((DWORD)milliseconds); }
static int64_t now_ms(void) { return (int64_t)GetTickCount64(); }
typedef int Size;
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

typedef int SOCKET;
typedef size_t Size;
enum { INVALID_SOCKET = -1 };

static void start_sockets(void) {}
static void keep_private(SOCKET socket) { fcntl(socket, F_SETFD, FD_CLOEXEC); }
static void closesocket(SOCKET socket) { close(socket); }
static bool was_refused(void) { return errno == ECONNREFUSED || errno == EINTR; }
static void pause_ms(int milliseconds) { poll(NULL, 0, milliseconds); }

static int64_t now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}
#endif

#ifndef MSG_NOSIGNAL
#define MSG_NOSIGNAL 0
#endif

static SOCKET connected = INVALID_SOCKET;

// Winsock leaves errno alone, where an old EINTR would ask for another try.
static ptrdiff_t read_socket(char* bytes, size_t size) {
  errno = 0;
  return recv(connected, bytes, (Size)size, 0);
}

static ptrdiff_t write_socket(const char* bytes, size_t size) {
  errno = 0;
  return send(connected, bytes, (Size)size, MSG_NOSIGNAL);
}

static void close_socket(void) {
  closesocket(connected);
  connected = INVALID_SOCKET;
}

static _Noreturn void give_up(const char* address, const char* reason) {
  fprintf(stderr, "cairn: cannot connect to CAIRN_ADDRESS=%s: %s\n", address, reason);
  exit(2);
}

static struct addrinfo* resolve(const char* address) {
  const char* colon = strrchr(address, ':');
  char* end = NULL;
  const long port = colon ? strtol(colon + 1, &end, 10) : 0;
  if (port < 1 || port > UINT16_MAX || *end || colon == address) {
    give_up(address, "that is not HOST:PORT");
  }
  const size_t brackets = address[0] == '[' && colon[-1] == ']';
  char* host = cairn_copy(address + brackets, (size_t)(colon - address) - 2 * brackets);
  struct addrinfo* places;
  const int error =
      getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &places);
  free(host);
  if (error) give_up(address, "the host is unknown");
  return places;
}

static void turn_on(int level, int option) {
  setsockopt(connected, level, option, (const char*)&(int){1}, sizeof(int));
}

// True if it is connected, or another try may do it.
static bool try_each(const struct addrinfo* places) {
  bool refused = false;
  for (; places; places = places->ai_next) {
    connected = socket(places->ai_family, places->ai_socktype, places->ai_protocol);
    if (connected == INVALID_SOCKET) continue;
    if (connect(connected, places->ai_addr, (socklen_t)places->ai_addrlen) == 0) return true;
    refused |= was_refused();
    close_socket();
  }
  return refused;
}

static const CairnLine* connect_to_cairn(const char* address) {
  static const CairnLine line = {read_socket, write_socket, close_socket};
  start_sockets();
  struct addrinfo* places = resolve(address);
  for (const int64_t deadline_ms = now_ms() + PATIENCE_MS;; pause_ms(RETRY_MS)) {
    if (!try_each(places)) give_up(address, "it cannot be reached");
    if (connected != INVALID_SOCKET) break;
    if (now_ms() >= deadline_ms) give_up(address, "nothing listens there. Run cairn with --listen");
  }
  freeaddrinfo(places);
  keep_private(connected);
  turn_on(IPPROTO_TCP, TCP_NODELAY);
#ifdef SO_NOSIGPIPE
  turn_on(SOL_SOCKET, SO_NOSIGPIPE);
#endif
  return &line;
}

__attribute__((constructor)) static void install(void) { cairn_modules.connect = connect_to_cairn; }
