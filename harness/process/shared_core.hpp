// Keeps this process and a child that answers at once on one core, while the two only take turns.
// Apart, each turn wakes a sleeping core, which in a virtual machine costs more than a small game's
// tick. They are often set free again, so that the system can move them off a crowded core.
#pragma once

#include <sched.h>
#include <sys/types.h>

#include <chrono>
#include <optional>

namespace cairn {

class SharedCore {
 public:
  // They meet after so many quick turns in a row, and part after so many more of any length.
  static constexpr int turns_apart = 16;
  static constexpr int turns_together = 2'048;
  static constexpr std::chrono::microseconds quick_turn{500};

  explicit SharedCore(pid_t child) : child_(child) {}
  SharedCore(const SharedCore&) = delete;
  ~SharedCore() { part(); }

  // Before each wait for the child.
  void take_turn();

 private:
  void meet();
  void part();

  pid_t child_;
  int turns_ = 0;
  std::chrono::steady_clock::time_point last_turn_;
  std::optional<cpu_set_t> core_;  // While it is shared.
  cpu_set_t all_cores_{};
};

// For this process alone, so that no new one inherits its single core.
void leave_shared_core();

}  // namespace cairn
