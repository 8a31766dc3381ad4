// Where runs begin, and so where the ways to all targets begin.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

class Home {
 public:
  explicit Home(const Context& context) : context_(context) {}

  // From wherever the run is, if players are known to walk.
  void go(std::uint32_t player);

 private:
  const Context& context_;
  std::map<std::uint32_t, std::optional<Cell>> cells_;  // By player.
};

}  // namespace cairn::explore
