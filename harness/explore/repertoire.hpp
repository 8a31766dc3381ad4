// What has worked before, ready to be done again elsewhere.
#pragma once

#include "harness/explore/archive.hpp"
#include "harness/explore/geography.hpp"
#include "harness/run/test_case.hpp"

namespace cairn {

class Repertoire {
 public:
  explicit Repertoire(const Archive& archive) : archive_(archive) {}

  // The shortest known way to each. None is without an action, and the next call may replace them.
  const std::vector<Script>& transfers() { return ways_to(transfer_family); }
  const std::vector<Script>& exchanges() { return ways_to(exchange_family); }

  std::map<std::uint32_t, Gait> gaits;  // By player.

 private:
  struct Ways {
    Feature signature = 0;
    std::vector<Script> scripts;
  };

  const std::vector<Script>& ways_to(Feature family);

  const Archive& archive_;
  std::map<Feature, Ways> ways_;
};

}  // namespace cairn
