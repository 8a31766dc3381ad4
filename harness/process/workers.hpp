// Runs jobs in forked processes, so that a sim that crashes or hangs is a result like any other.
// A process that supervises workers has never run a sim itself, and so every worker starts clean.
#pragma once

#include <chrono>
#include <functional>
#include "harness/process/message.hpp"
#include "recorder/cleanup/cleanup.hpp"
#include "sim/core/game.hpp"

namespace cairn {

class Deadline {
 public:
  static constexpr double forever_s = 1e9;

  explicit Deadline(double seconds) : seconds_(seconds) {}

  double seconds() const { return seconds_; }
  double elapsed_s() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  // Ctrl-C counts too.
  bool passed() const { return elapsed_s() >= seconds_ || Interruption::asked(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
};

struct WorkerOptions {
  int jobs = 1;
  double timeout_s = 5;                // For one call into the game.
  double start_timeout_s = 50;         // For its process or a run to start.
  std::optional<Deadline> deadline{};  // Jobs are cut short then.
  std::size_t journal_bytes = 0;
};

int usable_cores();

struct WorkerFailure {
  bool hung = false;
  Tick tick = 0;
  std::string cause;
  std::string errors;  // The end of its standard error.
  std::string journal{};

  std::string_view property() const { return hung ? "hang" : "crash"; }
};

struct JobResult {
  std::vector<Message> messages;
  std::optional<std::string> error;  // The job threw Error, or cairn itself could not go on.
  std::optional<WorkerFailure> failure;
  bool cut_short = false;

  void throw_error() const;
};

// Sends a message from a worker. It arrives even if the worker dies straight after.
using SendMessage = std::function<void(const Message&)>;

// A worker's notes on what it is about to do. They cost no system call, and are read only if it
// fails. Each message starts them anew.
void add_to_journal(std::string_view text);
void clear_journal();

// Results are collected in the order of their jobs, until `collect` gives false. `prepare` is
// called before a job's worker is forked, and may hold it back until more have been collected.
void run_jobs(std::size_t count, const WorkerOptions& options,
              const std::function<void(std::size_t, const SendMessage&)>& work,
              const std::function<bool(std::size_t, JobResult)>& collect,
              const std::function<bool(std::size_t)>& prepare = {});
JobResult run_job(const WorkerOptions& options,
                  const std::function<void(const SendMessage&)>& work);

// "the sim crashed at tick 12: signal 6 (Aborted)", and the end of its standard error.
std::string to_text(const WorkerFailure& failure);

}  // namespace cairn
