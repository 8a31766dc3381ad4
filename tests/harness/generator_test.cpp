// How the explorer makes up actions, and what it learns from their fate.
#include "harness/explore/generator/acceptance_model.hpp"
#include "harness/explore/generator/obstacles.hpp"
#include "harness/explore/generator/payloads.hpp"
#include "harness/explore/generator/roles.hpp"
#include "harness/explore/generator/variants.hpp"
#include "tests/testing.hpp"

namespace cairn::explore {

TEST(AcceptanceModel, LearnsWhereAnActionIsAccepted) {
  AcceptanceModel model;
  const std::array<Feature, 2> at_the_shop{1, 2};
  const std::array<Feature, 2> elsewhere{1, 3};
  for (int i = 0; i < 20; ++i) {
    model.learn(7, at_the_shop, true);
    model.learn(7, elsewhere, false);
  }
  EXPECT_GT(model.of(7, at_the_shop).chance, 0.8);
  EXPECT_LT(model.of(7, elsewhere).chance, 0.2);
}

// One may buy only at the store, and only while online.
class ObstaclesOfAShop : public testing::Test {
 protected:
  enum : std::uint32_t { buy, go, log_in, wave };
  static constexpr Feature offline = 7;
  static constexpr Feature wrong_place = 8;

  void SetUp() override {
    for (const Sort& sort : sorts) hear(sort, offline);
    for (int times = 0; times < 20; ++times) {
      obstacles.lose_track();
      hear(purchase, offline);
      hear(sorts[3], 0);
      hear(purchase, wrong_place);
      hear(sorts[2], 0);
      hear(sorts[4], 0);
      hear(purchase, wrong_place);
      hear(sorts[2], 0);
      hear(sorts[1], 0);
      hear(purchase, 0);
    }
  }

  void hear(const Sort& sort, Feature reason) {
    obstacles.hear({1, sort.verb, sort.feature, 0, reason}, /*is_earnest=*/true);
  }

  int times_chosen(const Sort& remedy, Feature reason, std::vector<std::uint32_t> pending = {}) {
    int times = 0;
    for (int i = 0; i < 100; ++i) {
      const auto chosen =
          obstacles.remedy_for({1, buy, purchase.feature, 0, reason}, {}, sorts, pending, random);
      times += chosen && chosen->sort == &remedy ? 1 : 0;
    }
    return times;
  }

  // The second goes to the store, and the third elsewhere.
  const std::vector<Sort> sorts{{10, buy}, {11, go}, {12, go}, {13, log_in}, {14, wave}};
  const Sort& purchase = sorts[0];
  Rates rates;
  Obstacles obstacles{rates};
  FuzzRandom random{1};
};

TEST_F(ObstaclesOfAShop, AreEachLiftedByWhatHasBroughtAnActionFurther) {
  EXPECT_GT(times_chosen(sorts[3], offline), 90);
  EXPECT_GT(times_chosen(sorts[1], wrong_place), 90);
}

TEST_F(ObstaclesOfAShop, AreNotLiftedByAVerbThatWaitsForThat) {
  EXPECT_EQ(times_chosen(sorts[1], wrong_place, {go}), 0);
}

TEST_F(ObstaclesOfAShop, AreNotLiftedByWhatOnlyPutsAnEarlierOneInTheWay) {
  for (int times = 0; times < 200; ++times) {
    hear(purchase, wrong_place);
    hear(sorts[4], 0);
    hear(purchase, offline);
  }
  EXPECT_EQ(times_chosen(sorts[4], wrong_place), 0);
}

TEST_F(ObstaclesOfAShop, AreLiftedByWhatIsFetchedFromElsewhere) {
  constexpr Feature too_poor = 9;
  hear(sorts[1], wrong_place);
  for (int times = 0; times < 20; ++times) {
    obstacles.lose_track();
    hear(purchase, too_poor);
    hear(sorts[2], 0);
    hear(sorts[4], 0);
    hear(purchase, wrong_place);
    hear(sorts[1], 0);
    hear(purchase, 0);
  }
  EXPECT_GT(times_chosen(sorts[4], too_poor, {go}), 90);
}

TEST(Obstacles, AreAtFirstTriedWithWhatTheirWordsHintAt) {
  std::vector<Sort> sorts;
  for (std::uint32_t verb = 0; const char* name : {"sell", "wave", "dockShip", "jump", "mine"}) {
    sorts.push_back({.feature = 10 + verb, .verb = verb, .stems = stems_in(name)});
    ++verb;
  }
  Rates rates;
  FuzzRandom random(1);
  const auto times_docking = [&](const char* reason) {
    int times = 0;
    for (int i = 0; i < 100; ++i) {
      const auto chosen =
          Obstacles(rates).remedy_for({1, 0, 10, 0, 7}, {stems_in(reason)}, sorts, {}, random);
      times += chosen && chosen->sort == &sorts[2] ? 1 : 0;
    }
    return times;
  };
  EXPECT_GT(times_docking("NOT_DOCKED"), 60);
  EXPECT_EQ(times_docking("too far"), 0);
}

TEST(Stems, AreSharedWhateverTheEndingAndTheCase) {
  EXPECT_EQ(count_shared(stems_in("You are not trading."), stems_in("trade_request")), 1);
  EXPECT_EQ(count_shared(stems_in("no_chests_open"), stems_in("OpenChest")), 2);
  EXPECT_EQ(count_shared(stems_in("not_connected"), stems_in("disconnect")), 0);
  EXPECT_EQ(count_shared(stems_in("go to it"), stems_in("go_to")), 0);
}

TEST(Payloads, AreNeverNull) {
  FuzzRandom random(1);
  for (int i = 0; i < 2'000; ++i)
    ASSERT_FALSE(mutate_payload(List{1}, random, [](const Value& same) { return same; }).is_null());
}

TEST(Variants, ChangeOnePartOfAPayload) {
  const Verb verb{"shop", {{.name = "order", .kind = ArgumentKind::json}}};
  Action action;
  action.set_text(0, R"([{"ware":"ore","count":3}])");
  std::vector<std::string> payloads;
  for (const Action& each : variants_with(action, verb, {1, 3}, {"herb"}))
    payloads.emplace_back(each.text(0));
  EXPECT_THAT(payloads, testing::UnorderedElementsAre(
                            R"([{"ware":"ore","count":1}])", R"([{"ware":"herb","count":3}])",
                            R"([{"ware":"ore","count":3},{"ware":"ore","count":3}])"));
}

TEST(Variants, NameTheNeighbouringSlotAndOneSlotInBothRoles) {
  const Verb verb{"move",
                  {{.name = "from", .min = 0, .max = 8}, {.name = "to", .min = 0, .max = 8}}};
  const Action action{1, 0, {0, 5}};
  EXPECT_THAT(siblings_of(action, verb),
              testing::UnorderedElementsAre(Action{1, 0, {1, 5}}, Action{1, 0, {0, 4}},
                                            Action{1, 0, {0, 6}}));
  EXPECT_THAT(variants_of(action, verb, {}), testing::Contains(Action{1, 0, {5, 5}}));
}

TEST(Variants, GoOnePastEachBound) {
  const Verb verb{"split", {{.name = "count", .min = -70, .max = 70}}};
  EXPECT_THAT(variants_of({1, 0, {3}}, verb, {}),
              testing::IsSupersetOf({Action{1, 0, {-71}}, Action{1, 0, {71}}}));
}

TEST(Variants, HaveTwoNumbersWhoseProductWrapsRound) {
  const Verb verb{"order",
                  {{.name = "count", .min = 1, .max = 9}, {.name = "price", .min = 1, .max = 500}}};
  EXPECT_THAT(variants_of({1, 0, {3, 20}}, verb, {}),
              testing::Contains(Action{1, 0, {4, 1 << 30}}));
}

class RolesInAMarket : public testing::Test {
 protected:
  enum : std::uint32_t { pay, put, list };

  // So many ores go.
  void play(const Action& action, std::int64_t ores) {
    Stock stock;
    stock.update({{"bag", {{"ore", 100}}}}, /*whole=*/true);
    stock.update({{"bag", {{"ore", 100 - ores}}}}, /*whole=*/true);
    roles.learn(action, stock.changes());
  }

  const std::vector<Verb> verbs{
      {"pay", {{.name = "to", .min = 1, .max = 4}, {.name = "gold", .min = 1, .max = 50}}},
      {"put", {{.name = "slot", .min = 0, .max = 9}, {.name = "count", .min = 1, .max = 7}}},
      {"list", {{.name = "count", .min = 0, .max = 5}, {.name = "price", .min = 1, .max = 999}}}};
  const Cast cast{};
  Rates rates;
  Roles roles{verbs, cast, rates};
};

TEST_F(RolesInAMarket, AreGuessedFromBounds) {
  EXPECT_EQ(roles.player_named_by({1, pay, {2, 7}}), 2);
  EXPECT_EQ(roles.player_named_by({2, pay, {2, 7}}), std::nullopt);
  EXPECT_EQ(roles.modest({1, pay, {2, 7}}), (Action{1, pay, {2, 1}}));
  EXPECT_THAT(roles.slots_in(put), testing::ElementsAre(0));
  EXPECT_THAT(roles.in_halving_amounts({1, put, {5, 3}}),
              testing::ElementsAre(Action{1, put, {5, 7}}, Action{1, put, {5, 4}},
                                   Action{1, put, {5, 2}}, Action{1, put, {5, 1}}));
}

TEST_F(RolesInAMarket, AreCorrectedByWhatAnActionMoves) {
  EXPECT_EQ(roles.amount_in(list), 1);
  for (const std::int64_t count : {2, 5, 3}) play({1, list, {count, 40}}, count);
  EXPECT_EQ(roles.amount_in(list), 0);
}

}  // namespace cairn::explore
