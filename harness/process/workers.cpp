#include "harness/process/workers.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <bit>
#include <csignal>
#include <deque>
#include "harness/process/outbox.hpp"

#include "harness/process/child_process.hpp"
#include "harness/process/watchdog.hpp"
#include "recorder/io/files.hpp"
#include "recorder/io/pipe.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

// What comes before each thing that a worker tells.
struct Heading {
  enum Kind : std::size_t { message, error, failure, done };

  Kind kind = done;
  std::size_t bytes = 0;
};

constexpr std::size_t tail_bytes = 4'096;
constexpr std::size_t tail_lines = 24;
constexpr int poll_ms = 20;
constexpr std::size_t waiting_results_per_job = 32;  // Behind a slow job, which bounds memory.

struct SharedMemory {
  Heartbeat heartbeat{};
  Outbox outbox;
  std::span<char>
      journal{};  // It follows this struct. Only the pages that are written take memory.
  std::size_t journal_size = 0;
};

SharedMemory* own_memory = nullptr;

std::shared_ptr<SharedMemory> share_memory(std::size_t journal_bytes) {
  const std::size_t bytes = sizeof(SharedMemory) + journal_bytes;
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) fail_system("a worker", "start");
  auto* const shared = new (memory) SharedMemory;
  shared->journal = {static_cast<char*>(memory) + sizeof(SharedMemory), journal_bytes};
  return {shared, [bytes](SharedMemory* unused) { munmap(unused, bytes); }};
}

std::string last_lines(std::string_view text) {
  const std::vector<std::string_view> lines = split(trim(text), '\n');
  return join(std::span(lines).last(std::min(lines.size(), tail_lines)), "\n");
}

// No fault of a game's raises these: they come from a user, a runner or the kernel.
bool came_from_outside(int status) {
  return WIFSIGNALED(status) &&
         contains(std::array{SIGTERM, SIGHUP, SIGKILL, SIGXCPU}, WTERMSIG(status));
}

// One forked process at one job, as its supervisor sees it.
class Worker {
 public:
  Worker(const std::function<void(const SendMessage&)>& work, const WorkerOptions& options)
      : shared_(share_memory(options.journal_bytes)) {
    const pid_t supervisor = getpid();
    std::fflush(stdout);
    process_ = fork();
    if (process_ < 0) fail_system("a worker", "start");
    if (process_ == 0) be_the_worker(work, supervisor);
    cleanup_.emplace(SignalCleanup::stop_process(process_));
    messages_.writing = nullptr;
    errors_.writing = nullptr;
  }
  Worker(const Worker&) = delete;
  ~Worker() {
    if (running()) stop();
  }

  bool running() const { return process_ != 0; }

  void add_pipes(std::vector<pollfd>& pipes) const {
    for (const int pipe : {messages_.reading.get(), errors_.reading.get()}) {
      if (pipe >= 0) pipes.push_back({pipe, POLLIN, 0});
    }
  }

  // Reads what `poll` found, and sees whether the worker has ended, hangs or is out of time.
  void attend(const std::vector<pollfd>& pipes, const WorkerOptions& options) {
    if (!running()) return;
    const auto has_news = [&](int pipe) {
      return std::ranges::any_of(
          pipes, [&](const pollfd& each) { return each.fd == pipe && each.revents != 0; });
    };
    if (has_news(errors_.reading)) read_errors();
    if (has_news(messages_.reading) && !read_some(messages_.reading, told_)) return reap();
    watchdog_.look(process_, shared_->heartbeat);
    const bool starting = watchdog_.activity() == Activity::starting;
    if (watchdog_.stuck_s() > (starting ? options.start_timeout_s : options.timeout_s)) {
      hang_ = starting ? fmt::format("it did not start in {} s; see --start-timeout",
                                     options.start_timeout_s)
                       : fmt::format("no answer in {} s", options.timeout_s);
      return stop();
    }
    // What may be a hang gets its whole timeout, or a short search would pass over it.
    const bool may_hang = !starting && watchdog_.stuck_s() > 0 && !Interruption::asked();
    cut_short_ = options.deadline && options.deadline->passed() && !may_hang;
    if (cut_short_) stop();
  }

  JobResult take_result() {
    JobResult result;
    std::string cause = describe_exit(status_);
    for (std::string_view rest = told_; rest.size() >= sizeof(Heading);) {
      Heading heading;
      std::memcpy(&heading, rest.data(), sizeof(Heading));
      const std::string_view told = rest.substr(sizeof(Heading), heading.bytes);
      if (told.size() < heading.bytes) break;  // It was cut short.
      rest.remove_prefix(sizeof(Heading) + told.size());
      if (heading.kind == Heading::error) result.error = told;
      if (heading.kind == Heading::error || heading.kind == Heading::done) return result;
      if (heading.kind == Heading::failure) cause = told;
      if (heading.kind == Heading::message) result.messages.push_back(Message::from_bytes(told));
    }
    if (WIFSIGNALED(status_) && WTERMSIG(status_) == SIGPIPE)
      raise(SIGPIPE);  // Our output is closed.
    if (cut_short_) {
      result.cut_short = true;
    } else if (hang_.empty() && came_from_outside(status_)) {
      result.error = fmt::format(
          "a worker was ended from outside, by {}; no fault of the sim is known", cause);
    } else {
      result.failure = {!hang_.empty(), last_tick_, hang_.empty() ? cause : hang_,
                        last_lines(error_tail_), std::move(journal_)};
    }
    return result;
  }

 private:
  [[noreturn]] void be_the_worker(const std::function<void(const SendMessage&)>& work,
                                  pid_t supervisor) {
    Interruption::end();

    std::signal(SIGINT, SIG_IGN);  // Ctrl-C is the supervisor's to handle.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != supervisor) _exit(1);
    const rlimit no_core{0, 0};
    setrlimit(RLIMIT_CORE, &no_core);
    dup2(errors_.writing, STDERR_FILENO);
    own_memory = shared_.get();
    current_heartbeat = &shared_->heartbeat;
    const auto send = [&](Heading::Kind kind, std::string_view told) {
      const auto heading =
          std::bit_cast<std::array<char, sizeof(Heading)>>(Heading{kind, told.size()});
      shared_->outbox.put({heading.data(), heading.size()}, messages_.writing);
      shared_->outbox.put(told, messages_.writing);
    };
    try {
      work([&](const Message& message) {
        send(Heading::message, message.bytes());
        shared_->journal_size = 0;
      });
      send(Heading::done, "");
      ChildProcess::let_all_exit();
    } catch (const SimFailure& failure) {
      send(Heading::failure, failure.what());
    } catch (const std::bad_alloc&) {
      send(Heading::error, "out of memory; no fault of the sim is known");
    } catch (const std::exception& error) {
      send(Heading::error, error.what());
    }
    std::fflush(stdout);
    SignalCleanup::do_all();
    _exit(0);
  }

  void read_errors() {
    if (!read_some(errors_.reading, error_tail_)) errors_.reading = nullptr;
    if (error_tail_.size() > tail_bytes) error_tail_.erase(0, error_tail_.size() - tail_bytes);
  }

  // First politely, so that it can remove its drafts and children.
  void stop() {
    constexpr int grace_ms = 500;
    kill(process_, SIGTERM);
    while (can_read(messages_.reading, grace_ms) && read_some(messages_.reading, told_)) continue;
    kill(process_, SIGKILL);
    reap();
  }

  void reap() {
    while (waitpid(process_, &status_, 0) < 0 && errno == EINTR) continue;
    process_ = 0;
    cleanup_.reset();
    for (int reads = 0; reads < 4 && can_read(errors_.reading, 0); ++reads) read_errors();
    messages_.reading = nullptr;
    errors_.reading = nullptr;
    shared_->outbox.complete(told_);
    last_tick_ = shared_->heartbeat.tick;
    journal_.assign(shared_->journal.data(), shared_->journal_size);
    shared_.reset();
  }

  Pipe messages_;
  Pipe errors_;
  std::shared_ptr<SharedMemory> shared_;
  pid_t process_ = 0;
  std::optional<SignalCleanup> cleanup_;
  Watchdog watchdog_;
  std::string told_;
  std::string error_tail_;
  std::string journal_;
  Tick last_tick_ = 0;
  int status_ = 0;
  std::string hang_;
  bool cut_short_ = false;
};

// Not Asio: a worker is forked in the middle of this loop, with no exec, and would share the
// reactor's descriptors with its supervisor while it supervises workers of its own.
void wait_for_news(std::deque<Worker>& workers, const WorkerOptions& options) {
  std::vector<pollfd> pipes;
  for (const Worker& worker : workers) worker.add_pipes(pipes);
  poll(pipes.data(), pipes.size(), poll_ms);
  for (Worker& worker : workers) worker.attend(pipes, options);
}

}  // namespace

int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof(cores), &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void JobResult::throw_error() const {
  if (error) throw Error(*error);
}

void add_to_journal(std::string_view text) {
  if (own_memory == nullptr) return;
  if (text.size() > own_memory->journal.size() - own_memory->journal_size)
    fail("the actions of a run take more than the limit of {} bytes", own_memory->journal.size());
  text.copy(own_memory->journal.data() + own_memory->journal_size, text.size());
  own_memory->journal_size += text.size();
}

void clear_journal() {
  if (own_memory != nullptr) own_memory->journal_size = 0;
}

void run_jobs(std::size_t count, const WorkerOptions& options,
              const std::function<void(std::size_t, const SendMessage&)>& work,
              const std::function<bool(std::size_t, JobResult)>& collect,
              const std::function<bool(std::size_t)>& prepare) {
  const auto jobs = static_cast<std::size_t>(options.jobs);
  std::deque<Worker> workers;
  for (std::size_t started = 0, collected = 0; collected < count;) {
    auto running = static_cast<std::size_t>(std::ranges::count_if(workers, &Worker::running));
    for (; running < jobs && started < count && workers.size() < jobs * waiting_results_per_job &&
           (!prepare || prepare(started));
         ++running, ++started) {
      workers.emplace_back([&](const SendMessage& send) { work(started, send); }, options);
    }
    if (workers.front().running()) {
      wait_for_news(workers, options);
      continue;
    }
    JobResult result = workers.front().take_result();
    workers.pop_front();
    // The signal that interrupts us may have reached the worker or its child as well.
    if (options.deadline && Interruption::asked() && (result.error || result.failure))
      result = {std::move(result.messages), {}, {}, true};
    if (!collect(collected++, std::move(result))) return;
  }
}

JobResult run_job(const WorkerOptions& options,
                  const std::function<void(const SendMessage&)>& work) {
  JobResult only;
  run_jobs(
      1, options, [&](std::size_t /*job*/, const SendMessage& send) { work(send); },
      [&](std::size_t /*job*/, JobResult result) {
        only = std::move(result);
        return true;
      });
  return only;
}

std::string to_text(const WorkerFailure& failure) {
  return fmt::format("the sim {} at tick {}: {}{}{}", failure.hung ? "hung" : "crashed",
                     failure.tick, failure.cause,
                     failure.errors.empty() ? "" : "\nthe end of its standard error:\n",
                     failure.errors);
}

}  // namespace cairn
