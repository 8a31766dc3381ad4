#include "harness/process/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <list>
#include <thread>

#include "harness/process/watchdog.hpp"
#include "recorder/cleanup/orphans.hpp"
#include "recorder/heartbeat.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::int64_t lines_worth_a_nap = 16;
constexpr std::chrono::microseconds nap{100};
constexpr int look_ms = 20;
constexpr double most_seconds_to_exit = 5;
constexpr int most_idle_looks_at_an_exit = 5;
constexpr std::size_t most_leavings = 512;
constexpr std::size_t most_chatter_bytes = 2'000;

std::vector<ChildProcess*> all_children;
bool forgoes_coverage = false;

pid_t spawn_shell(std::string command, int input, int output) {
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  posix_spawn_file_actions_adddup2(&streams, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&streams, output, STDOUT_FILENO);
  sigset_t ignored_here;
  sigemptyset(&ignored_here);
  for (const int signal : {SIGINT, SIGPIPE, SIGXFSZ}) sigaddset(&ignored_here, signal);
  posix_spawnattr_t apart;
  posix_spawnattr_init(&apart);
  posix_spawnattr_setsigdefault(&apart, &ignored_here);
  posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::string shell = "/bin/sh";
  std::string flag = "-c";
  const std::array<char*, 4> words{shell.data(), flag.data(), command.data(), nullptr};
  pid_t process = 0;
  const int error = posix_spawn(&process, shell.c_str(), &streams, &apart, words.data(), environ);
  posix_spawnattr_destroy(&apart);
  posix_spawn_file_actions_destroy(&streams);
  errno = error;
  if (error != 0) fail_system(shell, "start");
  return process;
}

}  // namespace

ChildProcess::ChildProcess(const Launch& launch) : owner_(getpid()) {
  if (launch.relay) {
    output_ = launch.relay->connect();
    return;
  }
  adopt_orphans();
  launch.cover && !forgoes_coverage ? setenv("CAIRN_COVERAGE", "1", 1) : unsetenv("CAIRN_COVERAGE");
  if (launch.cover) setenv("CAIRN_COVER", launch.cover->c_str(), 1);
  if (launch.address) {
    // Children take turns at a port that the user has named.
    while ((listener_ = listen_on(*launch.address)).get() < 0) poll(nullptr, 0, look_ms);
    setenv("CAIRN_ADDRESS", to_text(address_of(listener_)).c_str(), 1);
    const kj::AutoCloseFd nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    process_ = spawn_shell(launch.command, nothing, STDERR_FILENO);
  } else {
    unsetenv("CAIRN_ADDRESS");
    Pipe output;
    process_ = spawn_shell(launch.command, input_.emplace().reading, output.writing);
    output_ = std::move(output.reading);
    fcntl(input_->writing, F_SETFL, O_NONBLOCK);
  }
  cleanup_.emplace(SignalCleanup::kill_group(process_));
  all_children.push_back(this);
  // libfaketime leaves these behind, and then fails in a later process with the same number.
  static std::list<SignalCleanup> leavings;
  for (const char* name : {"faketime_shm", "sem.faketime_sem"}) {
    if (std::getenv("FAKETIME") != nullptr && leavings.size() < most_leavings)
      leavings.push_back(SignalCleanup::remove_file(fmt::format("/dev/shm/{}_{}", name, process_)));
  }
}

ChildProcess::~ChildProcess() {
  std::erase(all_children, this);
  if (process_ == 0) return;
  kill(-process_, SIGKILL);
  while (waitpid(-process_, nullptr, 0) > 0) continue;
}

std::string_view ChildProcess::receive(std::optional<double> timeout_s) {
  const std::optional<Deadline> deadline =
      timeout_s ? std::optional(Deadline(*timeout_s)) : std::nullopt;
  for (;;) {
    std::string_view line = next_line(deadline);
    // A print at start-up may have had no end of line.
    if (const std::size_t greeting = line.find(R"({"protocol":)");
        greeting != std::string_view::npos && !looks_like_a_reply(line))
      line.remove_prefix(greeting);
    --open_lines_;
    if (looks_like_a_reply(line)) return line;
    pass_over(line);
  }
}

void ChildProcess::pass_over(std::string_view line) {
  ++open_lines_;
  std::fputs((abridge(line, most_chatter_bytes) + '\n').c_str(), stderr);
}

std::string_view ChildProcess::next_line(const std::optional<Deadline>& deadline) {
  std::size_t end = received_.find('\n', taken_);
  while (end == std::string::npos) {
    received_.erase(0, std::exchange(taken_, 0));
    if (received_.size() > limits::line_bytes)
      throw SimFailure(
          fmt::format("the child answered nonsense: a line of over {} bytes", limits::line_bytes));
    if (deadline && deadline->elapsed_s() > deadline->seconds())
      throw SimFailure(fmt::format("the child hung: no answer in {} s", deadline->seconds()));
    const std::size_t searched = received_.size();
    listener_.get() < 0 ? exchange() : await_its_call();
    end = received_.find('\n', searched);
  }
  const std::size_t begin = std::exchange(taken_, end + 1);
  return std::string_view(received_).substr(begin, end - begin);
}

void ChildProcess::await_its_call() {
  if (!can_read(listener_, look_ms)) return see_whether_it_has_ended();
  output_ = accept_line(listener_);
  if (output_.get() >= 0) listener_ = nullptr;
}

void ChildProcess::exchange() {
  const int input = input_ ? input_->writing : output_;
  if (!input_) {
    write_some(input, unsent_);
  } else if (!unsent_.empty()) {
    unsent_.erase(0, static_cast<std::size_t>(
                         std::max<ssize_t>(write(input, unsent_.data(), unsent_.size()), 0)));
  }
  // To be woken for each of many replies costs both sides more than the replies do.
  if (open_lines_ >= lines_worth_a_nap && !can_read(output_, 0)) std::this_thread::sleep_for(nap);
  if (has_a_core_of_its_own && open_lines_ < lines_worth_a_nap && unsent_.empty())
    spin_.until([&] { return can_read(output_, 0); });
  std::array<pollfd, 2> pipes{{{output_, POLLIN, 0}, {input, POLLOUT, 0}}};
  if (poll(pipes.data(), unsent_.empty() ? 1 : 2, look_ms) == 0) see_whether_it_has_ended();
  if (pipes[0].revents == 0) return;
  if (!read_some(output_, received_)) report_death();
  if (!std::exchange(has_answered_, true)) only_launched_ = has_ended(WNOHANG) && status_ == 0;
}

// A child of the child may hold the pipe open, so its end cannot be relied on.
void ChildProcess::see_whether_it_has_ended() {
  if (!has_ended(WNOHANG)) return;
  only_launched_ = only_launched_ || (!has_answered_ && status_ == 0);
  if (!only_launched_ && !can_read(output_, 0)) report_death();
}

bool ChildProcess::has_ended(int options) {
  if (int status = 0; process_ != 0 && !status_ && waitpid(process_, &status, options) == process_)
    status_ = status;
  return status_.has_value();
}

// One that only closes its output is waited for, until the supervisor calls that a hang.
void ChildProcess::report_death() {
  has_hung_up_ = true;
  if (input_) has_ended(0);
  if (!input_ && (process_ == 0 || !let_exit() || status_ == 0))
    throw SimFailure("the game dropped the line");
  throw SimFailure("the child ended with " + describe_exit(status_.value_or(0)));
}

bool ChildProcess::let_exit() {
  if (process_ == 0) return false;
  input_ ? void(input_->writing = nullptr) : void(shutdown(output_, SHUT_WR));
  const Deadline patience(most_seconds_to_exit);
  const kj::AutoCloseFd its_end(static_cast<int>(syscall(SYS_pidfd_open, process_, 0)));
  std::array<pollfd, 2> signs{{{its_end, POLLIN, 0}, {output_, POLLIN, 0}}};
  for (int idle_looks = 0; !has_ended(WNOHANG);) {
    if (patience.passed() || idle_looks == most_idle_looks_at_an_exit) return false;
    if (poll(signs.data(), signs.size(), look_ms) == 0)
      idle_looks = is_at_work(process_) ? 0 : idle_looks + 1;
    // It may still be answering what was sent ahead.
    if (std::string unwanted; signs[1].revents != 0 && !read_some(output_, unwanted))
      signs[1].fd = -1;
  }
  return true;
}

void ChildProcess::forgo_coverage() { forgoes_coverage = true; }

void ChildProcess::let_all_exit() {
  for (ChildProcess* child : all_children) {
    if (child->owner_ == getpid() && child->is_known_to_exit) child->let_exit();
  }
}

}  // namespace cairn
