#include "harness/work/worker.hpp"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "recorder/io/files.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

// Each line from a worker is one of these letters, and then JSON.
constexpr char told_message = 'M';
constexpr char told_error = 'E';
constexpr char told_failure = 'F';
constexpr char told_done = 'D';

constexpr std::size_t tail_bytes = 4'096;
constexpr std::size_t tail_lines = 24;

std::shared_ptr<Pulse> shared_pulse() {
  void* memory =
      mmap(nullptr, sizeof(Pulse), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) fail_system("a worker", "start");
  return {new (memory) Pulse, [](Pulse* pulse) { munmap(pulse, sizeof(Pulse)); }};
}

std::string last_lines(std::string_view text) {
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  return join(std::span(lines).last(std::min(lines.size(), tail_lines)), "\n");
}

}  // namespace

Worker::Worker(const std::function<void(const Tell&)>& work) : pulse_(shared_pulse()) {
  const pid_t supervisor = getpid();
  std::fflush(stdout);
  process_ = fork();
  if (process_ < 0) fail_system("a worker", "start");
  if (process_ == 0) be_the_worker(work, supervisor);
  cleanup_.emplace(SignalCleanup::stop_process(process_));
  messages_.writing = nullptr;
  errors_.writing = nullptr;
}

Worker::~Worker() {
  if (running()) stop();
}

void Worker::be_the_worker(const std::function<void(const Tell&)>& work, pid_t supervisor) {
  Interruption::end();
  std::signal(SIGINT, SIG_IGN);  // Ctrl-C is the supervisor's to handle.
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  if (getppid() != supervisor) _exit(1);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  dup2(errors_.writing, STDERR_FILENO);
  current_pulse = pulse_.get();
  const auto send = [&](char kind, const Value& value) {
    write_all(messages_.writing, kind + to_json(value) + '\n', "the supervisor");
  };
  try {
    work([&](const Value& message) { send(told_message, message); });
    send(told_done, {});
  } catch (const Error& error) {
    send(told_error, error.what());
  } catch (const SimFailure& failure) {
    send(told_failure, failure.what());
  } catch (const std::exception& exception) {
    send(told_failure, fmt::format("uncaught exception: {}", exception.what()));
  } catch (...) {
    send(told_failure, "uncaught exception");
  }
  std::fflush(stdout);
  SignalCleanup::do_all();
  _exit(0);
}

void Worker::add_pipes(std::vector<pollfd>& pipes) const {
  for (const int pipe : {messages_.reading.get(), errors_.reading.get()}) {
    if (pipe >= 0) pipes.push_back({pipe, POLLIN, 0});
  }
}

void Worker::attend(const std::vector<pollfd>& pipes, double timeout_s) {
  if (!running()) return;
  const auto has_news = [&](int pipe) {
    return std::any_of(pipes.begin(), pipes.end(),
                       [&](const pollfd& each) { return each.fd == pipe && each.revents != 0; });
  };
  if (has_news(errors_.reading)) read_errors();
  if (has_news(messages_.reading) && !read_some(messages_.reading, told_)) return reap();
  if (!hangs(timeout_s)) return;
  hung_after_s_ = timeout_s;
  stop();
}

void Worker::read_errors() {
  if (!read_some(errors_.reading, error_tail_)) errors_.reading = nullptr;
  if (error_tail_.size() > tail_bytes) error_tail_.erase(0, error_tail_.size() - tail_bytes);
}

// A long gap between two looks counts for little: the whole command may have been suspended.
bool Worker::hangs(double timeout_s) {
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> gap = now - std::exchange(last_look_, now);
  const std::uint64_t beats = pulse_->beats;
  const bool stuck = std::exchange(last_beats_, beats) == beats && beats % 2 == 1;
  stuck_ = stuck ? stuck_ + std::min(gap, std::chrono::duration<double>(0.05)) : stuck_.zero();
  return stuck_.count() > timeout_s;
}

// First politely, so that it can remove its drafts and children.
void Worker::stop() {
  constexpr int grace_ms = 500;
  kill(process_, SIGTERM);
  while (can_read(messages_.reading, grace_ms) && read_some(messages_.reading, told_)) continue;
  kill(process_, SIGKILL);
  reap();
}

void Worker::reap() {
  while (waitpid(process_, &status_, 0) < 0 && errno == EINTR) continue;
  process_ = 0;
  cleanup_.reset();
  for (int reads = 0; reads < 4 && can_read(errors_.reading, 0); ++reads) read_errors();
  messages_.reading = nullptr;
  errors_.reading = nullptr;
}

JobEnd Worker::take_end() {
  JobEnd end;
  std::string cause = describe_exit(status_);
  std::vector<std::string_view> lines = split(told_, '\n');
  lines.pop_back();  // Empty, or cut short.
  for (const std::string_view line : lines) {
    Value value = parse_json(line.substr(1), "a worker's message");
    if (line[0] == told_error) end.error = value.text();
    if (line[0] == told_error || line[0] == told_done) return end;
    if (line[0] == told_failure) cause = value.text();
    if (line[0] == told_message) end.messages.push_back(std::move(value));
  }
  if (WIFSIGNALED(status_) && WTERMSIG(status_) == SIGPIPE)
    raise(SIGPIPE);  // Our output is closed.
  if (hung_after_s_) cause = fmt::format("no answer in {} s", *hung_after_s_);
  end.death = {hung_after_s_.has_value(), pulse_->tick, cause, last_lines(error_tail_)};
  return end;
}

}  // namespace cairn
