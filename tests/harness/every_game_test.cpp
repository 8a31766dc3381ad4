// What every built-in game must do.
#include "harness/fuzz/generators.hpp"
#include "harness/fuzz/planned_runs.hpp"
#include "harness/replay/record.hpp"
#include "sim/core/find.hpp"
#include "tests/harness/property.hpp"

namespace cairn::test {
namespace {

class EveryGame : public testing::TestWithParam<Kit (*)()> {
 protected:
  void play_bots(Driver& driver, Tick ticks, const std::function<void()>& after_tick) const {
    const auto bots = kit.bots(1, 4);
    for (std::vector<Action> actions;
         driver.ticks() < ticks &&
         bots->act(driver.ticks(), driver.run(), driver.events(), actions);
         actions.clear()) {
      driver.step(actions);
      after_tick();
    }
  }

  Kit kit = GetParam()();
  Subject subject{kit, kit.pack};
};

INSTANTIATE_TEST_SUITE_P(, EveryGame, testing::Values(full_cave_kit, full_mine_kit),
                         [](const auto& each) { return each.param().name; });

TEST_P(EveryGame, ItsCachedHashIsThatOfAFreshCopyAtEveryTick) {
  Driver driver(subject.game(), {1});
  play_bots(driver, 300, [&] {
    Driver copy(subject.game(), {2});
    copy.restore(driver.save(), driver.ticks());
    ASSERT_EQ(copy.hash(), driver.hash()) << driver.ticks();
  });
}

TEST_P(EveryGame, EmitsOnlyDeclaredEventsAndListeningChangesNothing) {
  Driver quiet(subject.game(), {1});
  Driver loud(subject.game(), {1}, Detail::draws);
  play_bots(quiet, 1'000, [] {});
  play_bots(loud, 1'000, [&] {
    for (const Event& event : loud.events().list()) {
      EXPECT_TRUE(event.kind == "draws" ||
                  contains(event.loot ? subject.info().loot_events : subject.info().other_events,
                           event.kind))
          << event.kind;
    }
  });
  EXPECT_EQ(quiet.hash(), loud.hash());
}

TEST_P(EveryGame, RefusesAnUnknownSetupANewerRulesVersionAndAnUnsoundSnapshot) {
  EXPECT_THAT(error_of([&] {
                Driver(subject.game(), {1, Object{{"nonsense", 1}}});
              }),
              HasSubstr("nonsense"));
  EXPECT_THAT(error_of([&] { Driver(subject.game(), {1, Object{}, 99}); }), HasSubstr("too new"));
  Driver driver(subject.game(), {1});
  Value snapshot = driver.save();
  snapshot.set("tick", -5);
  EXPECT_THAT(error_of([&] { driver.restore(snapshot, 0); }), HasSubstr("snapshot"));
}

TEST(CaveSnapshot, APlayerWhoCouldNotHaveJoinedIsRefused) {
  const Kit kit = full_cave_kit();
  const Subject subject(kit, kit.pack);
  Driver driver(subject.game(), {1});
  const Action join{7, 0};
  driver.step({&join, 1});
  const Value snapshot =
      json(replaced(to_json(driver.save()), R"("players":[{"id":7)", R"("players":[{"id":1000)"));
  EXPECT_THAT(error_of([&] { driver.restore(snapshot, 1); }), HasSubstr("player id"));
}

TEST_P(EveryGame, NoPlanInAnyWorldBreaksAnInvariantOrDeterminism) {
  const PlannedRuns planned{subject, planner_for(kit)};
  EXPECT_TRUE(holds(40, [&] {
    const Subject in_world = planned.subject_in(*worlds(planned.planner));
    const Plan plan = *plans(planned.planner, subject.info());
    const TrialResult result = play(planned.trial(plan, in_world, /*deep=*/true), {1, 60});
    if (result.failure) RC_FAIL(result.failure->property + ": " + result.failure->detail);
  }));
}

}  // namespace
}  // namespace cairn::test
