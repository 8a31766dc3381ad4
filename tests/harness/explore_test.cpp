// What the explorer keeps, and takes up next. tests/cli/explorer_test.cpp has it find bugs.
#include "harness/explore/corpus.hpp"
#include "harness/explore/mutators/calibration.hpp"
#include "harness/explore/observers/facts.hpp"
#include "harness/explore/scheduler.hpp"
#include "harness/explore/stages/wandering.hpp"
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

TEST(ExplorerCorpus, GivesMostTurnsToAVerbThatSeldomMovesGoods) {
  Corpus corpus;
  for (const std::uint32_t verb : {0U, 1U}) {
    corpus.add({{},
                {{.family = target_family,
                  .feature = 1 + verb,
                  .length = 5,
                  .verb = by_an_action(verb),
                  .target = 1 + verb,
                  .yields = true}}});
    corpus.rates.note(verb == 0 ? 3 : 900, Topic::moves_goods, verb);
  }
  FuzzRandom random(1);
  int rare = 0;
  for (int i = 0; i < 100; ++i)
    rare += corpus.choose_target(Strategy::race, random).value().news.feature == 1 ? 1 : 0;
  EXPECT_GT(rare, 90);
}

TEST(ExplorerCorpus, PutsOffAWayThatWouldTakeMuchOfAllTheSteps) {
  Corpus corpus;
  corpus.add({{}, {{.family = target_family, .feature = 1, .length = 3'000, .target = 1}}});
  FuzzRandom random(1);
  corpus.rates.note(20'000, Topic::steps);
  EXPECT_FALSE(corpus.choose_target(Strategy::race, random));
  EXPECT_TRUE(corpus.choose_to_trim(random));  // That need not play it.
  corpus.rates.note(200'000, Topic::steps);
  EXPECT_TRUE(corpus.choose_target(Strategy::race, random));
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
  const Strategies chosen({"interrupt,wait"});
  Scheduler scheduler(rates, chosen);
  std::map<Strategy, std::int64_t> steps;
  for (int turn = 0; turn < 1'000; ++turn) {
    const Strategy next = scheduler.next();
    const std::int64_t cost = next == Strategy::wait ? 1'000 : 10;
    scheduler.charge(next, cost);
    steps[next] += cost;
  }
  ASSERT_EQ(steps.size(), 2);
  EXPECT_LE(std::abs(steps[Strategy::wait] - steps[Strategy::interrupt]), 1'000);
  EXPECT_LT(scheduler.allowance(Strategy::wait), steps[Strategy::wait]);
}

TEST(Scheduler, AllowsAShortTurnToAStrategyWithASmallShare) {
  Rates rates;
  const Strategies chosen({"-faults,-chaos"});
  Scheduler scheduler(rates, chosen);
  scheduler.charge(Strategy::random, 60'000);
  EXPECT_LT(8 * scheduler.allowance(Strategy::mix), scheduler.allowance(Strategy::random));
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

}  // namespace cairn::explore
