// The tries that the `faults` mutator chooses among.
#pragma once

#include <functional>

#include "harness/explore/features.hpp"

namespace cairn::explore {

struct CallPoint {
  std::int64_t call = 1;
  bool after = false;

  Feature feature() const { return combine(static_cast<std::uint64_t>(call), after); }
};

struct Blow {
  Feature sort = 0;  // Those of one sort are much alike, at whichever target.
  double weight = 1;
  std::function<void()> deal;
  // Conditions without which it is in vain, by which Topic::comes_off is kept.
  std::vector<Feature> needs{};
};

using Blows = std::vector<Blow>;

// Before each call and after it. Of many calls, the last ones.
std::vector<CallPoint> points_in(std::size_t calls, std::size_t first = 0);

}  // namespace cairn::explore
