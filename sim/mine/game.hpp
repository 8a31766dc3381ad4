// The mine behind the game interface.
#pragma once

#include "sim/core/described_run.hpp"
#include "sim/mine/setup.hpp"
#include "sim/mine/state.hpp"

namespace cairn::mine {

// In the order in which the game declares them.
enum class Do : std::uint32_t { slay, take, equip, unequip, drink, buy, sell, sell_junk };

// The hero's action. A verb that takes a name takes it first.
Action make_action(Do verb, std::int64_t number = 0);
Action make_action(Do verb, std::string name, std::int64_t gold = 0, std::int64_t xp = 0,
                   std::int64_t damage = 0);

class MineRun final : public DescribedRun<State> {
 public:
  MineRun(const Pack& pack, const Start& start);

  void step(std::span<const Action> actions, Events& events) override;
  bool finished() const override { return false; }
  void load(const Value& state) override;
  Holdings holdings() const override;

  const Pack& pack() const { return pack_; }
  const Setup& setup() const { return setup_; }

 private:
  const Pack& pack_;
  Setup setup_;
};

class MineGame final : public Game {
 public:
  explicit MineGame(Pack pack);

  const GameInfo& info() const override { return info_; }
  Bookkeeping bookkeeping() const override { return {true, true, true, "item_ledger"}; }
  std::unique_ptr<Run> start(const Start& start) const override {
    return std::make_unique<MineRun>(pack_, start);
  }

  const Pack& pack() const { return pack_; }

 private:
  Pack pack_;
  GameInfo info_;
};

}  // namespace cairn::mine
