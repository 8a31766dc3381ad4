// Where players are sent: to where runs begin, as the ways to all targets do, or to each other.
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

// False unless players are known to walk, and that one gets there.
bool walk_over_to(const Context& context, std::uint32_t host, std::uint32_t guest);

}  // namespace cairn::explore
