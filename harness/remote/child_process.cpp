#include "harness/remote/child_process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "recorder/io/files.hpp"
#include "recorder/pulse.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

ChildProcess::ChildProcess(const std::string& command) : process_(fork()) {
  if (process_ < 0) fail_system(command, "start");
  setpgid(process_, 0);  // On both sides, as either may run first.
  if (process_ == 0) {
    std::signal(SIGINT, SIG_DFL);
    dup2(input_.reading, STDIN_FILENO);
    dup2(output_.writing, STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
    _exit(127);
  }
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // What the shell starts is then ours to wait for.
  cleanup_.emplace(SignalCleanup::kill_group(process_));
  output_.writing = nullptr;
  fcntl(input_.writing, F_SETFL, O_NONBLOCK);
}

ChildProcess::~ChildProcess() {
  kill(-process_, SIGKILL);
  while (waitpid(-process_, nullptr, 0) > 0) continue;
}

std::string ChildProcess::receive() {
  std::size_t end = received_.find('\n', taken_);
  while (end == std::string::npos) {
    received_.erase(0, std::exchange(taken_, 0));
    if (received_.size() > limits::line_bytes)
      throw SimFailure(
          fmt::format("the child answered nonsense: a line of over {} bytes", limits::line_bytes));
    const std::size_t searched = received_.size();
    exchange();
    end = received_.find('\n', searched);
  }
  const std::size_t begin = std::exchange(taken_, end + 1);
  return received_.substr(begin, end - begin);
}

void ChildProcess::exchange() {
  if (!unsent_.empty())
    unsent_.erase(0, static_cast<std::size_t>(std::max<ssize_t>(
                         write(input_.writing, unsent_.data(), unsent_.size()), 0)));
  if (!unsent_.empty()) {
    std::array<pollfd, 2> pipes{{{output_.reading, POLLIN, 0}, {input_.writing, POLLOUT, 0}}};
    poll(pipes.data(), pipes.size(), -1);
    if (pipes[0].revents == 0) return;
  }
  if (!read_some(output_.reading, received_)) report_death();
}

// One that only closes its output is waited for, until the supervisor calls that a hang.
void ChildProcess::report_death() {
  int status = 0;
  waitpid(process_, &status, 0);
  throw SimFailure("the child ended with " + describe_exit(status));
}

}  // namespace cairn
