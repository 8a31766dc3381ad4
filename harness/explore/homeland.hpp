// The world to which errands keep for a while, since its atlas takes long to make.
#pragma once

#include "harness/explore/moves.hpp"
#include "harness/explore/territory.hpp"

namespace cairn {

class Homeland {
 public:
  Homeland(Archive& archive, FuzzRandom& random) : archive_(archive), random_(random) {}

  bool is_settled() const { return territory_ && territory_->barren_runs < most_barren_runs; }
  bool may_settle() const;
  // In the world of that expedition. It may take several tries.
  void settle(const Trailhead& head, Expedition& expedition, Moves& moves);

  // Where the next errands are to start; nothing if in another world.
  std::optional<Trailhead> next_start();
  // True if they did what none had before.
  bool run_errands(Expedition& expedition, const std::function<void()>& before_going_back);

 private:
  static constexpr int most_barren_runs = 8;

  bool take_bearings(Expedition& expedition, Moves& moves);

  Archive& archive_;
  FuzzRandom& random_;
  Trailhead head_;
  Route arrival_;
  std::optional<Territory> territory_;
  bool is_abroad_ = false;
};

}  // namespace cairn
