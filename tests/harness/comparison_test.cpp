#include "harness/checks/registry.hpp"
#include "sim/core/find.hpp"
#include "tests/harness/property.hpp"
#include "tests/testing.hpp"

namespace cairn::test {

namespace {

// From so few values that two ticks are often alike in part.
TickRecord any_tick() {
  const auto small = [](int bound) { return *rc::gen::resize(100, rc::gen::inRange(0, bound)); };
  TickRecord tick;
  for (int events = small(3); events > 0; --events) {
    Value fields = Object{};
    for (const char* key : {"a", "base", "time"}) {
      const int kind = small(6);
      if (kind > 0)
        fields.set(key, kind == 1   ? Value(Object{{small(2) == 0 ? "x" : "y", 1}})
                        : kind == 2 ? Value(List{1})
                                    : Value(Object{}));
    }
    tick.loot.push_back({small(6) == 0 ? "sale" : "drop", fields});
  }
  if (small(3) == 0) tick.rejected.push_back(static_cast<std::uint32_t>(small(2)));
  if (small(2) == 0) tick.check = small(2);
  if (small(2) == 0) tick.hash = small(2);
  if (small(3) == 0) tick.keyframe = to_json(Object{{small(2) == 0 ? "a" : "time", small(2)}});
  return tick;
}

GameInfo any_declaration() {
  GameInfo info{.game = "g", .loot_events = {"drop"}};
  if (*rc::gen::arbitrary<bool>()) info.loot_events.emplace_back("sale");
  if (*rc::gen::arbitrary<bool>()) info.ignored.emplace_back("time");
  return info;
}

Value all_that_is_found(const Leniency& leniency, const TickRecord& left, const TickRecord& right,
                        Side first) {
  Comparison comparison(leniency);
  comparison.compare_ticks(0, outcome_of(left), outcome_of(right));
  Checks checks;
  record(checks, comparison);
  const auto& loot = comparison.loot_change();
  return List{to_value(checks), comparison.rejected_only_by(first), loot ? loot->fields.size() : 0,
              loot ? to_value(first == Side::left ? loot->left : loot->right) : Value()};
}

TEST(Comparison, IsSymmetric) {
  EXPECT_TRUE(holds(5'000, [] {
    const TickRecord a = any_tick();
    const TickRecord b = any_tick();
    const GameInfo a_info = any_declaration();
    const GameInfo b_info = any_declaration();
    Leniency forth = leniency_between(a_info, b_info);
    Leniency back = leniency_between(b_info, a_info);
    if (*rc::gen::arbitrary<bool>()) {
      std::tie(forth.older, back.older) = std::pair(Side::left, Side::right);
      forth.may_omit_rejections[0] = back.may_omit_rejections[1] = true;
      forth.rolled_fields = back.rolled_fields = {"base"};
    }
    RC_ASSERT(to_json(all_that_is_found(forth, a, b, Side::left)) ==
              to_json(all_that_is_found(back, b, a, Side::right)));
  }));
}

TEST(Comparison, LetsNoOtherLootPassWithoutSayingSo) {
  EXPECT_TRUE(holds(5'000, [] {
    const TickRecord a = any_tick();
    const TickRecord b = any_tick();
    const GameInfo info{.game = "g", .loot_events = {"drop", "sale"}};
    Comparison comparison(leniency_between(info, info, *rc::gen::arbitrary<bool>()));
    comparison.compare_ticks(0, outcome_of(a), outcome_of(b));
    Checks checks;
    record(checks, comparison);
    RC_ASSERT((find_by(checks, &CheckResult::name, "loot")->status == CheckStatus::passed) ==
              (a.loot == b.loot));
  }));
}

TEST(Comparison, NamesTheNumbersOfSharedObjectsOnlyIfNothingElseDiffers) {
  const Comparison comparison{Leniency()};
  const auto state = [](int id, int gold) { return Value(Object{{"$id", id}, {"gold", gold}}); };
  EXPECT_THAT(comparison.state_differences(state(1, 5), state(2, 6)),
              testing::ElementsAre(testing::HasSubstr("gold")));
  EXPECT_THAT(comparison.state_differences(state(1, 5), state(2, 5)),
              testing::ElementsAre(testing::HasSubstr("$id")));
}

}  // namespace

}  // namespace cairn::test
