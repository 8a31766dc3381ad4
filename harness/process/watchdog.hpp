// Tells from a worker's heartbeat whether its game hangs.
#pragma once

#include <sys/types.h>
#include <chrono>
#include <map>
#include "recorder/heartbeat.hpp"

namespace cairn {

class Watchdog {
 public:
  // Call it often. Time in which the game waited for a processor is not held against it.
  void look(pid_t worker, const Heartbeat& heartbeat);

  // How long the game has been at one call.
  double stuck_s() const { return stuck_s_; }
  // Of that call. The heartbeat may have gone on to another since.
  Activity activity() const { return activity_; }

 private:
  std::uint64_t last_beats_ = 0;
  Activity activity_ = Activity::own_work;
  std::chrono::steady_clock::time_point last_look_;
  std::map<pid_t, double> last_processor_s_;
  double stuck_s_ = 0;
};

// Whether that process, or one below it, is running or waits for a processor.
bool is_at_work(pid_t process);

}  // namespace cairn
