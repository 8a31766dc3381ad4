// One forked process at one job, as its supervisor sees it.
#pragma once

#include <poll.h>

#include <chrono>

#include "harness/work/workers.hpp"
#include "recorder/io/cleanup.hpp"
#include "recorder/io/pipe.hpp"
#include "recorder/pulse.hpp"

namespace cairn {

class Worker {
 public:
  explicit Worker(const std::function<void(const Tell&)>& work);
  Worker(const Worker&) = delete;
  ~Worker();

  bool running() const { return process_ != 0; }
  void add_pipes(std::vector<pollfd>& pipes) const;
  // Reads what `poll` found, and sees whether the worker has ended or hangs.
  void attend(const std::vector<pollfd>& pipes, double timeout_s);
  JobEnd take_end();

 private:
  [[noreturn]] void be_the_worker(const std::function<void(const Tell&)>& work, pid_t supervisor);
  void read_errors();
  bool hangs(double timeout_s);
  void stop();
  void reap();

  Pipe messages_;
  Pipe errors_;
  std::shared_ptr<Pulse> pulse_;
  pid_t process_ = 0;
  std::optional<SignalCleanup> cleanup_;
  std::string told_;
  std::string error_tail_;
  int status_ = 0;
  std::optional<double> hung_after_s_;

  std::uint64_t last_beats_ = 0;
  std::chrono::steady_clock::time_point last_look_;
  std::chrono::duration<double> stuck_{};
};

}  // namespace cairn
