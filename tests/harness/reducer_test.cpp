#include "harness/shrink/reducer.hpp"
#include "tests/testing.hpp"

namespace cairn {

// Verb 1 must come twice, at least three ticks apart.
class CooldownReducer final : public Reducer {
 public:
  using Reducer::Reducer;

 private:
  bool try_script(const Script& script) override {
    std::optional<Tick> first;
    for (const TimedAction& timed : script.actions) {
      if (timed.action.verb != 1) continue;
      if (!first) first = timed.tick;
      if (timed.tick < *first + 3 || timed.tick >= script.ticks) continue;
      best_ = script;
      return true;
    }
    return false;
  }
};

TEST(Reducer, KeepsTheTicksThatACooldownNeeds) {
  Script script{{}, 31};
  for (Tick tick = 0; tick < script.ticks; ++tick)
    script.actions.push_back({tick, {1, tick % 20 == 10 ? 1U : 0U}});
  CooldownReducer(script).remove_much();
  EXPECT_EQ(script.actions.size(), 2);
  EXPECT_LE(script.ticks, 8);
}

// It must end in the last tick of a day of 240.
class DayReducer final : public Reducer {
 public:
  using Reducer::Reducer;
  using Reducer::shorten_gaps;

 private:
  bool try_script(const Script& script) override {
    if (script.actions.back().tick % 240 != 239) return false;
    best_ = script;
    return true;
  }
};

TEST(Reducer, LeavesOutWholeDays) {
  Script script{{{7 * 240 + 239, {1, 0}}}, 8 * Tick{240}};
  DayReducer(script).shorten_gaps();
  EXPECT_LE(script.ticks, 2 * 240);
}

}  // namespace cairn
