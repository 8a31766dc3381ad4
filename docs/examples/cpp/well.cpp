#include "well.hpp"

namespace {

constexpr int first_coins = 100;

// The field list gives the state its hash, snapshots and field-by-field reports.
struct State {
  cairn::Pcg dice;
  int coins = first_coins;
  bool ring_found = false;
  CAIRN_FIELDS(dice, coins, ring_found)
};

class WellRun final : public cairn::DescribedRun<State> {
 public:
  explicit WellRun(cairn::Seed seed) { state_.dice = cairn::Pcg::seeded(seed); }

  void step(std::span<const cairn::Action> actions, cairn::Events& events) override {
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const std::int64_t coins = actions[i].numbers[0];
      if (coins < 1 || coins > state_.coins) {
        events.reject(i, actions[i].player, "not_that_many_coins");
      } else {
        wish(static_cast<int>(coins), events);
      }
    }
  }

  bool finished() const override { return state_.coins == 0; }

 private:
  void wish(int coins, cairn::Events& events) {
    state_.coins -= coins;
    const auto luck = static_cast<int>(state_.dice.below(20));
    if (luck >= coins) return;
    const bool ring = luck == 0 && !state_.ring_found;
    state_.ring_found = state_.ring_found || ring;
    events.loot("drop", {{"item", cairn::Object{{"def_id", ring ? "ring" : "pebble"}}}});
  }
};

class Well final : public cairn::Game {
 public:
  const cairn::GameInfo& info() const override { return info_; }

  std::unique_ptr<cairn::Run> start(const cairn::Start& start) const override {
    return std::make_unique<WellRun>(start.seed);
  }

 private:
  cairn::GameInfo info_ = WellRun::declare({
      .game = "well",
      .verbs = {{"wish", {{.name = "coins", .min = 1, .max = 10}}}},
      .loot_events = {"drop"},
  });
};

// An invariant sees events and state from outside, and shares no logic with the rules.
class OneRing final : public cairn::Checker {
 public:
  void check(const cairn::Step& step, cairn::Findings& findings) override {
    for (const cairn::Event& event : step.events.list()) {
      if (event.kind != "drop") continue;
      if (rings_ > 0) findings.reached("drop_after_the_ring");
      rings_ += event.fields["item"]["def_id"].text() == "ring" ? 1 : 0;
      if (rings_ > 1) findings.broke("one_ring", "the well gives a second ring");
    }
  }

  std::vector<std::string> situations() const override { return {"drop_after_the_ring"}; }

 private:
  int rings_ = 0;
};

}  // namespace

cairn::Kit well_kit() {
  return {
      .name = "well",
      .load = [](const cairn::Files& /*pack*/,
                 cairn::Problems& /*problems*/) { return std::make_unique<Well>(); },
      .checkers =
          [](const cairn::Run& /*run*/) {
            cairn::Checkers checkers;
            checkers.push_back(std::make_unique<OneRing>());
            return checkers;
          },
  };
}
