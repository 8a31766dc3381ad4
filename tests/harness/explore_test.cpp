// The explorer's parts, each alone. tests/cli/explorer_test.cpp has them find bugs together.
#include "harness/explore/corpus.hpp"
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/obstacles.hpp"
#include "harness/explore/generator/payloads.hpp"
#include "harness/explore/generator/variants.hpp"
#include "harness/explore/mutators/calibration.hpp"
#include "harness/explore/observers/facts.hpp"
#include "harness/explore/scheduler.hpp"
#include "harness/explore/stages/home.hpp"
#include "harness/explore/stages/wandering.hpp"
#include "harness/shrink/reducer.hpp"
#include "recorder/stock.hpp"
#include "tests/testing.hpp"

namespace cairn::explore {

using test::json;

// A long run with few milestones has a score below zero.
TEST(ExplorerCorpus, KeepsTheFirstEntryOfAnEraWhateverItsScore) {
  for (const int score : {3, 0, -1, -2, -40}) {
    Corpus corpus;
    corpus.add({{}, {{.era = feature_of("key"), .feature = 7, .ticks = 900, .score = score}}});
    FuzzRandom random(1);
    EXPECT_FALSE(corpus.choose_near(random));
    const std::optional<Entry> entry = corpus.choose_far(random);
    ASSERT_TRUE(entry) << score;
    EXPECT_EQ(entry->news.score, score);
  }
}

TEST(ExplorerCorpus, TakesALandmarkAgainOnlyByAFarShorterWay) {
  Corpus corpus;
  const auto sees_after = [&](Tick length) {
    return corpus.see(News{.family = target_family, .feature = 9, .length = length});
  };
  EXPECT_TRUE(sees_after(100));
  EXPECT_FALSE(sees_after(100));
  EXPECT_FALSE(sees_after(90));
  EXPECT_TRUE(sees_after(60));
  EXPECT_FALSE(sees_after(80));
}

TEST(ExplorerCorpus, GivesAMutatorFirstTheTargetsThatItHasNotHad) {
  Corpus corpus;
  for (const Feature feature : {1U, 2U})
    corpus.add({{}, {{.family = target_family, .feature = feature, .target = feature}}});
  for (int times = 0; times < 50; ++times) corpus.rates.note(1, Topic::mutated, 1, Strategy::race);
  FuzzRandom random(1);
  for (int i = 0; i < 20; ++i)
    EXPECT_EQ(corpus.choose_target(Strategy::race, random).value().news.feature, 2);
}

// Of so many turns, those that go to one target which is like `odd`, among 99 like `usual`.
int turns_of_the_odd_one(int turns, const News& odd, const News& usual) {
  Corpus corpus;
  for (Feature feature = 1; feature <= 100; ++feature) {
    News news = feature == 1 ? odd : usual;
    news.family = target_family;
    news.feature = news.target = feature;
    corpus.add({{}, {news}});
  }
  FuzzRandom random(1);
  int its_own = 0;
  for (int i = 0; i < turns; ++i)
    its_own += corpus.choose_target(Strategy::race, random).value().news.feature == 1 ? 1 : 0;
  return its_own;
}

TEST(ExplorerCorpus, GivesAVerbNoMoreTurnsForHavingMoreTargets) {
  EXPECT_NEAR(turns_of_the_odd_one(400, {.verb = 2}, {.verb = 3}), 200, 40);
}

TEST(ExplorerCorpus, GivesTurnsToTheOnlyTargetWithItsHolder) {
  EXPECT_NEAR(turns_of_the_odd_one(300, {.verb = 2, .aspects = {7}}, {.verb = 2, .aspects = {8}}),
              100, 30);
}

TEST(ExplorerCorpus, PutsOffAWayThatWouldTakeMuchOfAllTheSteps) {
  Corpus corpus;
  corpus.add({{}, {{.family = target_family, .feature = 1, .length = 3'000, .target = 1}}});
  FuzzRandom random(1);
  corpus.rates.note(20'000, Topic::steps);
  EXPECT_FALSE(corpus.choose_target(Strategy::race, random));
  EXPECT_FALSE(corpus.choose_to_trim(random));
  corpus.rates.note(200'000, Topic::steps);
  EXPECT_TRUE(corpus.choose_target(Strategy::race, random));
  EXPECT_TRUE(corpus.choose_to_trim(random));
}

TEST(ExplorerCorpus, LearnsWhatAnotherHasToTell) {
  Corpus worker;
  worker.add_milestone(1, 11);
  worker.add_word(5, "sesame");
  worker.rates.note(3, Topic::steps);
  Lessons lessons;
  worker.tell(lessons, /*last=*/true);
  Corpus corpus;
  corpus.learn(std::move(lessons));
  EXPECT_EQ(corpus.rank(11), 1);
  EXPECT_EQ(corpus.words_for(5), List{"sesame"});
  EXPECT_EQ(corpus.rates.of(Topic::steps).hits, 3);
}

TEST(ExplorerCorpus, DropsACoincidenceEverywhereUntilAShorterWayShowsIt) {
  const auto shown_after = [](Tick length) {
    return Discovery{{}, {{.family = target_family, .feature = 9, .length = length, .target = 9}}};
  };
  Corpus worker;
  worker.add(shown_after(100));
  worker.drop_coincidence(shown_after(100).news.front());
  EXPECT_TRUE(worker.landmarks(target_family).empty());
  Lessons lessons{.discoveries = {shown_after(100)}};
  worker.tell(lessons, /*last=*/true);
  Corpus corpus;
  corpus.learn(std::move(lessons));
  EXPECT_TRUE(corpus.landmarks(target_family).empty());
  corpus.learn({.discoveries = {shown_after(5)}});
  EXPECT_EQ(corpus.landmarks(target_family).size(), 1);
}

TEST(ExplorerCorpus, PursuesTheRarestReasonUntilItsActionIsAccepted) {
  Corpus corpus;
  for (const Feature reason : {1U, 2U})
    corpus.add({{}, {{.family = outcome_family, .feature = reason, .sort = 7, .reason = reason}}});
  for (int i = 0; i < 10'000; ++i) {
    corpus.rates.note(0, Topic::sort_accepted, 7);
    corpus.rates.note(0, Topic::outcome, 7, i == 0 ? 2 : 1);
  }
  FuzzRandom random(1);
  for (int i = 0; i < 20; ++i) EXPECT_EQ(corpus.choose_rare_outcome(random).value().news.reason, 2);
  corpus.rates.note(1, Topic::sort_accepted, 7);
  EXPECT_FALSE(corpus.choose_rare_outcome(random));
}

TEST(ExplorerCorpus, KeepsEveryArgumentOfAnInput) {
  std::vector<TimedAction> actions{
      {0, {1, 2}}, {7, {UINT32_MAX, 0, {INT64_MIN, 0, INT64_MAX}}, {0, 0, UINT64_MAX}}};
  actions[0].action.set_text(1, "a\tb\n\f\"\\ é");
  actions[1].action.set_text(7, "plain é");
  Input input;
  for (const TimedAction& timed : actions) append_line(input.actions, timed);
  const Script script = Entry{std::make_shared<Input>(input), {.ticks = 9}}.script();
  ASSERT_EQ(script.actions.size(), 2);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(script.actions[i].tick, actions[i].tick);
    EXPECT_EQ(script.actions[i].action, actions[i].action);
    EXPECT_EQ(script.actions[i].origins, actions[i].origins);
  }
}

TEST(FeatureSet, KeepsItsMembersWhenItOutgrowsItsSmallForm) {
  FeatureSet set;
  const auto count = static_cast<Feature>(FeatureSet::most_few) + 100;
  for (Feature i = 0; i < count; ++i) ASSERT_TRUE(set.insert(3 * i));
  for (Feature i = 0; i < count; ++i) {
    ASSERT_FALSE(set.insert(3 * i));
    ASSERT_FALSE(set.contains(3 * i + 1));
  }
}

TEST(Scheduler, SharesStepsAndNotTurnsAmongTheChosenStrategies) {
  Rates rates;
  const Strategies chosen({"again,wait"});
  Scheduler scheduler(rates, chosen);
  std::map<Strategy, std::int64_t> steps;
  for (int turn = 0; turn < 1'000; ++turn) {
    const Strategy next = scheduler.next();
    const std::int64_t cost = next == Strategy::wait ? 1'000 : 10;
    scheduler.charge(next, cost);
    steps[next] += cost;
  }
  ASSERT_EQ(steps.size(), 2);
  EXPECT_LE(std::abs(steps[Strategy::wait] - steps[Strategy::again]), 1'000);
  EXPECT_LT(scheduler.allowance(), steps[Strategy::wait]);
}

TEST(Strategies, AreChosenOrLeftOutByName) {
  EXPECT_TRUE(Strategies({"race", "wait"}).has(Strategy::wait));
  EXPECT_FALSE(Strategies({"race,wait"}).has(Strategy::gather));
  EXPECT_FALSE(Strategies({"-race"}).has(Strategy::race));
  EXPECT_TRUE(Strategies({"-race"}).has(Strategy::gather));
  EXPECT_THROW(Strategies({"luck"}), Error);
}

TEST(Facts, AreTheSameInAnyOrderOfAListAndWithAnyNoise) {
  const auto facts_in = [](const char* state) { return read_facts(json(state), 0, {}).list; };
  const auto facts = facts_in(R"({"bag": ["ore", "gem", "key", "cap"], "dice": 123456789012})");
  EXPECT_EQ(facts, facts_in(R"({"bag": ["key", "cap", "ore", "gem"], "dice": 987654321098})"));
  EXPECT_NE(facts, facts_in(R"({"bag": ["ore", "gem", "key", "axe"], "dice": 123456789012})"));
}

TEST(Facts, KeepWholeNumbersThatStandSideBySide) {
  const Facts facts = read_facts(
      json(R"({"x": 4, "y": -2, "name": "ore", "at": [7, 8, 9], "speed": [0.5, 1]})"), 0, {});
  ASSERT_EQ(facts.tuples.size(), 2);
  EXPECT_EQ(facts.tuples[0].key, feature_of("x"));
  EXPECT_THAT(facts.tuples[0].numbers, testing::ElementsAre(4, -2));
  EXPECT_THAT(facts.tuples[1].numbers, testing::ElementsAre(7, 8, 9));
}

TEST(Regroupings, AreSplitsMergesAndGoodsPutIntoOthers) {
  Stock stock;
  const auto more_listings_with = [&](std::vector<Goods> goods) {
    stock.update({{"bag", std::move(goods)}}, /*whole=*/true);
    std::vector<int> more;
    for (const Regrouping& each : stock.regroupings()) more.push_back(each.more_listings);
    return more;
  };
  EXPECT_THAT(more_listings_with({{"ore", 9}, {"box", 1}}), testing::IsEmpty());
  EXPECT_THAT(more_listings_with({{"ore", 4}, {"ore", 5}, {"box", 1}}), testing::ElementsAre(1));
  EXPECT_THAT(more_listings_with({{"box", 1}, {"ore", 5}, {"ore", 4}}), testing::IsEmpty());
  EXPECT_THAT(more_listings_with({{"ore", 2}, {"ore", 7}, {"box", 1}}), testing::ElementsAre(0));
  EXPECT_THAT(more_listings_with({{"ore", 9}, {"box", 1}}), testing::ElementsAre(-1));
  EXPECT_THAT(more_listings_with({{.kind = "box", .count = 1, .contents = {{"ore", 9}}}}),
              testing::ElementsAre(0));
}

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
          obstacles.remedy_for({1, buy, purchase.feature, 0, reason}, sorts, pending, random);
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

TEST(Variants, HalveTheWidestNumberFromItsBound) {
  const Verb verb{"pay",
                  {{.name = "to", .min = 1, .max = 3}, {.name = "gold", .min = 1, .max = 50}}};
  EXPECT_THAT(
      greedier({1, 0, {2, 7}}, verb),
      testing::ElementsAre(Action{1, 0, {2, 50}}, Action{1, 0, {2, 25}}, Action{1, 0, {2, 13}}));
  EXPECT_THAT(greedier({1, 0, {2, 50}}, verb), testing::IsEmpty());
}

TEST(Variants, AddUpToAnyAmountAndLeaveASlotAlone) {
  const Verb verb{"put",
                  {{.name = "slot", .min = 0, .max = 9}, {.name = "count", .min = 1, .max = 7}}};
  FuzzRandom random(1);
  EXPECT_THAT(
      in_halving_amounts({1, 0, {5, 3}}, verb, random),
      testing::ElementsAre(Action{1, 0, {5, 4}}, Action{1, 0, {5, 2}}, Action{1, 0, {5, 1}}));
}

TEST(Positions, AreFoundForAllThatIsPlacedLikeThePlayer) {
  const GameInfo info{
      .game = "g",
      .verbs = {{"hit", {{.name = "whom", .kind = ArgumentKind::id, .field = "mob"}}}}};
  const Value state = json(R"({"hero": {"at": {"u": 1, "v": 2.5}, "life": 3},
      "mobs": [{"mob": "a", "at": {"u": 3, "v": 4}}],
      "piles": {"9": {"u": 5, "v": 6, "items": [{"id": 7}]}},
      "size": [80, 24], "far": {"u": 1e300, "v": 0}, "half": {"u": 1}})");
  const Locator locator{.axes = {{"hero", "at", "u"}, {"hero", "at", "v"}}};
  EXPECT_EQ(locator.point_in(state), (Point{1, 2.5}));
  const std::vector<Body> bodies = bodies_in(state, locator, info);
  ASSERT_EQ(bodies.size(), 2);
  EXPECT_EQ(bodies[0].at, (Point{3, 4}));
  EXPECT_EQ(Value(bodies[0].ids), json(R"(["a"])"));
  EXPECT_EQ(bodies[1].at, (Point{5, 6}));
  EXPECT_EQ(Value(bodies[1].ids), json("[9, 7]"));
}

TEST(Positions, LeadToIdsThoughTheyAreWrappedOrKeptApart) {
  const auto ids_in = [](std::string_view state, Path x) {
    Path y = x;
    y.back() = "y";
    List ids;
    for (const Body& body : bodies_in(json(state), {.axes = {x, y}}, {}))
      ids.emplace_back(body.ids);
    return Value(ids);
  };
  EXPECT_EQ(ids_in(R"({"heroes": [{"frame": {"origin": {"x": 1, "y": 2}}}],
                       "chests": [{"id": 7, "frame": {"origin": {"x": 3, "y": 4}}}]})",
                   {"heroes", "0", "frame", "origin", "x"}),
            json("[[7]]"));
  EXPECT_EQ(
      ids_in(R"({"places": [[1, {"x": 1, "y": 2}], [9, {"x": 3, "y": 4}], [8, {"x": 5, "y": 6}]]})",
             {"places", "0", "1", "x"}),
      json("[[9], [8]]"));
}

TEST(Gait, TellsEachRoomOfEachFloorApart) {
  const Gait gait{
      .locators = {
          {1, {.room = {{"room"}}, .floor = {{"floor"}}, .first_floor = {values_at(0, {{}})}}}}};
  std::set<Cell> cells;
  for (int place = 0; place < 9; ++place)
    cells.insert(gait.cell_of(1, Object{{"room", place % 3}, {"floor", place / 3}}).value());
  EXPECT_EQ(cells.size(), 9);
}

TEST(Map, LeadsOutOfADeadEndThatItDoesNotKnow) {
  const std::array<std::string_view, 7> ground{"#########", "#.......#", "#.####..#", "#....#..#",
                                               "#.####..#", "#.......#", "#########"};
  const Gait gait{.ways = {{{}, 1, 0}, {{}, -1, 0}, {{}, 0, 1}, {{}, 0, -1}},
                  .locators = {{1, {.axes = {{"x"}, {"y"}}}}}};
  const Cell goal{0, 7, 3};
  Map map;
  Cell at{0, 2, 3};
  for (int tries = 0; tries < 80 && at != goal; ++tries) {
    const Map::Leg leg = map.path(gait, at, goal).value().front();
    if (ground.at(static_cast<std::size_t>(leg.to.y))[static_cast<std::size_t>(leg.to.x)] == '#') {
      map.note_bump(gait, leg, 0);
    } else {
      map.note_passage(gait, leg);
      at = leg.to;
    }
  }
  EXPECT_EQ(at, goal);
  EXPECT_EQ(map.path(gait, {0, 1, 3}, {0, 2, 3}).value().size(), 1);
}

TEST(Home, IsWhereEachPlayerBegan) {
  const Kit kit = cave_kit();
  const LoadedGame game(kit, kit.pack);
  const Goal goal{.cast = {.players = {1, 2}}};
  Corpus corpus;
  Reach reach;
  FuzzRandom random(1);
  Executor executor(game, {.rules = game.info().rules}, goal, corpus, reach, {[] {}, [] {}});
  Generator generator(executor, corpus, random);
  const Context context{executor, corpus, generator, random};
  executor.go_to({});
  join_players(context);
  const Script arrival = executor.script();
  corpus.gait = find_gait(executor, random).value();
  executor.go_to(arrival);
  Map map;
  Walker walker(executor, corpus.gait.value(), map);
  const std::array starts{walker.cell_of(1).value(), walker.cell_of(2).value()};
  ASSERT_FALSE(starts[0] == starts[1] || are_neighbours(starts[0], starts[1]));
  ASSERT_TRUE(walker.walk({1}, starts[1]) && walker.walk({2}, starts[0]));
  Home home(context);
  for (const std::uint32_t player : {1U, 2U}) {
    home.go(player);
    EXPECT_EQ(walker.cell_of(player), starts.at(player - 1)) << player;
  }
}

TEST(Calibration, ReturnsOnlyToATargetThatItsWayBringsAbout) {
  const Kit kit = mine_kit();
  const LoadedGame game(kit, kit.pack);
  const Goal goal{.cast = {.players = {1}}};
  Corpus corpus;
  Reach reach;
  FuzzRandom random(1);
  Executor executor(game, {.rules = game.info().rules}, goal, corpus, reach, {[] {}, [] {}});
  Generator generator(executor, corpus, random);
  const Context context{executor, corpus, generator, random};
  executor.go_to({});
  wander(context, 32);
  corpus.add(executor.take_discovery());
  std::vector<Entry> targets = corpus.landmarks(target_family);
  std::erase_if(targets, [](const Entry& entry) { return !entry.news.yields; });
  ASSERT_FALSE(targets.empty());
  Entry entry = std::ranges::min(targets, {}, [](const Entry& each) { return each.news.ticks; });
  EXPECT_TRUE(return_to_its_target(context, entry));
  entry.news.target += 2;
  EXPECT_FALSE(return_to_its_target(context, entry));
}

TEST(Sites, TellAVerbThatWorksInOnePlaceFromOneThatWorksAnywhere) {
  Sites sites;
  for (std::int64_t x = 0; x < 6; ++x) {
    sites.note({0, x}, 0, x == 4 ? 1 : 2, /*accepted=*/x == 4);
    sites.note({0, x}, 1, 1, /*accepted=*/true);
  }
  EXPECT_TRUE(sites.works_anywhere(1));
  EXPECT_TRUE(sites.has_business({0, 4}, 0));
  EXPECT_FALSE(sites.has_business({0, 3}, 0));
  EXPECT_FALSE(sites.has_business({0, 4}, 1));
}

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

}  // namespace cairn::explore
