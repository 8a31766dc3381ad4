// A game that answers in microseconds does so sooner than a sleeping core wakes. So a wait for it
// begins with a short spin, for as long as that pays: it does not if the two share a core.
#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>

namespace cairn {

class Spin {
 public:
  static constexpr int most_waits_without = 1'024;

  // Returns as soon as `is_ready` holds, and may return before.
  void until(const std::predicate auto& is_ready) {
    if (waits_without_ > 0) return void(--waits_without_);
    const auto end = std::chrono::steady_clock::now() + longest;
    while (!is_ready()) {
      if (std::chrono::steady_clock::now() < end) continue;
      waits_without_ = penalty_;
      penalty_ = std::min(2 * penalty_ + 1, most_waits_without);
      return;
    }
    penalty_ = std::max(penalty_ * 3 / 4 - 1, 0);
  }

 private:
  static constexpr std::chrono::microseconds longest{200};

  int penalty_ = 0;
  int waits_without_ = 0;
};

}  // namespace cairn
