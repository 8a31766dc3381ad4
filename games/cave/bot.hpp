// A bot that plays the cave by what a player may see: it fights, loots, dresses, heals and leaves.
#pragma once

#include <set>

#include "games/cave/walker.hpp"
#include "sim/cave/sight.hpp"
#include "sim/cave/verbs.hpp"

namespace cairn::cave {

class Bot {
 public:
  explicit Bot(Seed seed);

  void play(const Sight& sight, std::vector<Action>& actions);

 private:
  std::optional<Action> tend_gear(const Sight& sight);
  std::optional<Action> loot(const Sight& sight);
  std::optional<Action> strike(const Sight& sight) const;
  Point choose_goal(const Sight& sight);
  Point choose_errand(const Sight& sight);
  const Body* nearest(const std::vector<Body>& bodies, Point from, int reach) const;
  int below(int bound) { return static_cast<int>(dice_.below(static_cast<std::uint64_t>(bound))); }

  Pcg dice_;
  // Its temperament, in ticks since it joined.
  Tick leaves_at_;
  Tick turns_at_;  // On the other players.

  Tick age_ = 0;
  Grid grid_;
  Walker walker_;
  Point direction_;
  std::optional<Point> errand_;
  std::optional<Point> exit_;
  std::set<PileId> searched_;
};

}  // namespace cairn::cave
