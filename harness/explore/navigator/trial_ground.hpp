// Where the experiments that find a gait are made. Each begins at the same point of a run.
#pragma once

#include "harness/explore/executor.hpp"

namespace cairn::explore {

struct TrialGround {
  static constexpr int ticks_of_a_glide = 3;
  static constexpr int longest_period = 32;

  Executor& executor;
  Script arrival = executor.script();
  std::uint32_t leader = executor.cast().leader();
  // The ticks for which an action's effect is waited for.
  int watch = executor.info().tick_ns > 0 ? ticks_of_a_glide : 1;
  std::optional<Dial> held{};  // Of the control that is being tried.

  void go_back() const { executor.go_to(arrival); }

  // False if it is rejected.
  bool take(Action way, std::uint32_t player, int ticks) const {
    way.player = player;
    if (!executor.step({way})) return false;
    executor.wait(ticks - 1);
    if (held) executor.step({turned(way, executor.info().verbs[way.verb], *held, 0)});
    return true;
  }
};

}  // namespace cairn::explore
