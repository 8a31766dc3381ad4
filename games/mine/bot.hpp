// A bot that plays the mine for a few hundred turns: it slays, takes, dresses, drinks and trades.
#pragma once

#include "harness/kit.hpp"
#include "sim/core/pcg.hpp"
#include "sim/mine/game.hpp"

namespace cairn::mine {

class Bot final : public Actor {
 public:
  explicit Bot(Seed seed) : dice_(Pcg::seeded(seed)), turns_(200 + below(200)) {}

  bool act(Tick tick, const Run& run, const Events& last, std::vector<Action>& actions) override;

 private:
  static std::optional<Action> tend_bag(const MineRun& run);
  Action venture(const MineRun& run);
  std::int64_t below(std::size_t bound) { return static_cast<std::int64_t>(dice_.below(bound)); }

  Pcg dice_;
  Tick turns_;
};

}  // namespace cairn::mine
