// The cave behind the game interface.
#pragma once

#include "sim/cave/books.hpp"
#include "sim/cave/scene.hpp"
#include "sim/cave/verbs.hpp"
#include "sim/core/described_run.hpp"

namespace cairn::cave {

// Reads the setup's `dialect`, and refuses a key that the cave does not know.
loot::Dialect dialect_of(const Value& setup);

class CaveRun final : public DescribedRun<State> {
 public:
  CaveRun(const World& world, const Start& start);

  void step(std::span<const Action> actions, Events& events) override;
  bool finished() const override { return state_.ended; }
  void load(const Value& state) override;
  Value observe(std::uint32_t number) const override;
  Holdings holdings() const override { return HoldingsReport().changes(state_); }
  std::optional<Holdings> changed_holdings() override { return report_.changes(state_); }

  const World& world() const { return world_; }
  const Cave& cave() const { return cave_; }
  loot::Dialect dialect() const { return dialect_; }

 private:
  const World& world_;
  const Cave& cave_;
  loot::Dialect dialect_;
  HoldingsReport report_;
};

class CaveGame final : public Game {
 public:
  explicit CaveGame(World world) : world_(std::move(world)) {}

  const GameInfo& info() const override { return game_info(); }
  Bookkeeping bookkeeping() const override { return {true, true, true, "item_ledger"}; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<CaveRun>(world_, start);
  }

  const World& world() const { return world_; }

 private:
  World world_;
};

}  // namespace cairn::cave
