#include "recorder/io/pipe.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "recorder/io/files.hpp"

namespace cairn {

Pipe::Pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_system("a pipe", "create");
  reading = kj::AutoCloseFd(ends[0]);
  writing = kj::AutoCloseFd(ends[1]);
}

bool can_read(int descriptor, int wait_ms) {
  pollfd wanted{descriptor, POLLIN, 0};
  return poll(&wanted, 1, wait_ms) > 0;
}

bool read_some(int descriptor, std::string& text) {
  std::array<char, 65'536> block;
  const ssize_t size = read(descriptor, block.data(), block.size());
  if (size > 0) text.append(block.data(), static_cast<std::size_t>(size));
  return size > 0 || (size < 0 && errno == EINTR);
}

std::string describe_exit(int status) {
  if (WIFSIGNALED(status))
    return fmt::format("signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)));
  return fmt::format("exit code {}", WEXITSTATUS(status));
}

}  // namespace cairn
