// The small choices within one intent. They follow from the plan, and never from the run's dice.
#pragma once

#include "sim/core/pcg.hpp"

namespace cairn {

class Whim {
 public:
  explicit Whim(std::uint64_t seed) : dice_(Pcg::seeded(seed)) {}

  std::uint64_t word() { return dice_.next(); }
  int below(int bound) { return static_cast<int>(dice_.below(static_cast<std::uint64_t>(bound))); }
  int between(int min, int max) { return min + below(max - min + 1); }
  bool one_in(int count) { return below(count) == 0; }

  // The list must not be empty.
  template <class Range>
  auto pick(const Range& list) {
    return dice_.one_of(list);
  }
  template <class T>
  T pick(std::initializer_list<T> list) {
    return dice_.one_of(list);
  }

 private:
  Pcg dice_;
};

}  // namespace cairn
