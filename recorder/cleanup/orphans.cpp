#include "recorder/cleanup/orphans.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstdlib>
#include <set>
#include <utility>

namespace cairn {
namespace {

struct Adopter {
  pid_t process = 0;  // A forked worker inherits this, but not the orphans.
  std::string list_of_children;
  std::set<pid_t> older_children;  // A shell may leave us some, as for `> >(tee log)`.
} adopter;

// It allocates nothing.
template <class Visit>
void each_child(const Visit& visit) {
  std::array<char, 32'768> list;
  const int file = open(adopter.list_of_children.c_str(), O_RDONLY | O_CLOEXEC);
  const ssize_t size = read(file, list.data(), list.size());
  close(file);
  const char* const end = list.data() + std::max<ssize_t>(size, 0);
  for (const char* next = list.data(); next < end; ++next) {
    pid_t child = 0;
    next = std::from_chars(next, end, child).ptr;
    if (next < end && child > 0) visit(child);  // Each ends in a space, unless it was cut.
  }
}

}  // namespace

void adopt_orphans() {
  if (adopter.process == getpid()) return;
  adopter = {0, fmt::format("/proc/self/task/{}/children", getpid()), {}};
  each_child([](pid_t child) { adopter.older_children.insert(child); });
  adopter.process = getpid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  std::atexit(kill_orphans);
}

void kill_orphans() {
  // The children of each that is killed come to us in turn.
  for (bool any = adopter.process == getpid(); std::exchange(any, false);) {
    each_child([&](pid_t child) {
      if (!adopter.older_children.contains(child) && kill(child, SIGKILL) == 0)
        any = waitpid(child, nullptr, 0) == child || any;
    });
  }
}

}  // namespace cairn
