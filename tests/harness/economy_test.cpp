#include "harness/economy/learning.hpp"
#include "harness/goods/economy_text.hpp"
#include "harness/goods/stated_odds.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

SeenFlow seen(Flow flow, std::int64_t times = 100) {
  return {std::move(flow), {times, {1, 2, 3}, {}, 1}};
}

std::vector<std::string> lines_of(const std::vector<SeenFlow>& all) {
  std::vector<std::string> lines;
  for (const LearnedFlow& flow : learn_flows(all, {}))
    lines.push_back((flow.suspicion.empty() ? "" : "# ") + to_text(flow.rule));
  return lines;
}

TEST(Learning, DoesNotSuspectAnExchangeOfGoodsThatItsVerbUsuallyWorks) {
  std::vector all{seen({{"take"}, {}, {}, {"wood"}}), seen({{"take"}, {}, {}, {"chip"}}),
                  seen({{"take"}, {{"wood", 1}}, {{"chip", 8}}}, 2)};
  EXPECT_THAT(lines_of(all), testing::Contains("# take: 1 wood -> 8 chip"));
  all.push_back(seen({{"take"}, {{"wood", 1}}, {{"slab", 2}}}));
  EXPECT_THAT(lines_of(all), testing::Contains("take: 1 wood -> 8 chip"));
}

TEST(Learning, SuspectsARareGainByAVerbThatMovesOtherGoods) {
  const SeenFlow gifts = seen({{"give"}, {}, {}, {"sword"}});
  EXPECT_THAT(lines_of({gifts, seen({{"give"}, {}, {{"coin", 1}}}, 2)}),
              testing::ElementsAre("# give: nothing -> 1 coin"));
  EXPECT_THAT(lines_of({gifts, seen({{"give"}, {}, {{"coin", 1}}})}),
              testing::ElementsAre("give: nothing -> 1 coin"));
}

TEST(Learning, TakesARateFarFromTheUsualOneForASuspect) {
  EXPECT_THAT(lines_of({seen({{"saw"}, {{"wood", 97}}, {{"slope", 97}}}),
                        seen({{"saw"}, {{"wood", 4}}, {{"slope", 4}}}),
                        seen({{"saw"}, {{"wood", 3}}, {{"slope", 97}}}, 5)}),
              testing::ElementsAre("# saw: 3 wood -> 97 slope", "saw: 1 wood -> 1 slope"));
}

TEST(Learning, JoinsWhatTreatsEveryKindAlikeAndKeepsRecipesApart) {
  std::vector<SeenFlow> all;
  for (const char* kind : {"axe", "bow", "cap", "mail"}) {
    all.push_back(seen({{"discard"}, {{kind, 1}}}));
    all.push_back(seen({{"enchant"}, {{"dust", 2}, {kind, 1}}, {{kind, 1}}}));
    all.push_back(seen({{"open"}, {}, {{kind, 1}}}));
  }
  all.push_back(seen({{"craft"}, {{"ore", 2}}, {{"axe", 1}}}));
  all.push_back(seen({{"craft"}, {{"ore", 3}}, {{"cap", 1}}}));
  EXPECT_THAT(lines_of(all),
              testing::UnorderedElementsAre(
                  "craft: 2 ore -> 1 axe", "craft: 3 ore -> 1 cap", "discard: anything -> nothing",
                  "enchant: 2 dust + anything -> anything", "open: nothing -> anything"));
}

TEST(Learning, BlamesNoVerbForWhatTimeDoesAndSuspectsWhatOnlyARaceDoes) {
  EXPECT_THAT(lines_of({seen({{}, {{"torch", 1}}}), seen({{"walk"}, {{"torch", 1}}}),
                        seen({{"dig"}, {}, {{"ore", 1}}}), seen({{"dig", "dig"}, {}, {{"ore", 2}}}),
                        seen({{"take", "take"}, {}, {{"gem", 1}}})}),
              testing::ElementsAre("# take + take: nothing -> 1 gem", "(time): 1 torch -> nothing",
                                   "dig: nothing -> 1 ore"));
}

using EconomyFile = CommandTest;

TEST_F(EconomyFile, MayEndItsLinesWithReturnsAlone) {
  write("flows", "# Flows\rdig: nothing -> 2 clay\ropen: nothing -> anything\r");
  EXPECT_EQ(read_economy(path("flows")).rules.size(), 2);
}

TEST_F(EconomyFile, AdmitsMultiplesAndSumsAndNothingElse) {
  write("flows",
        "\xEF\xBB\xBF# Flows\r\nbuy: 4..5 gold -> 1 \"mod:ore\"  # Today\r\ndig: nothing -> 2 "
        "clay\r\nopen: nothing -> anything");
  const FlowRules economy = read_economy(path("flows"));
  EXPECT_EQ(to_text(economy.rules.at(0)), R"(buy: 4..5 gold -> 1 "mod:ore")");
  EXPECT_TRUE(economy.admits({{"buy"}, {{"gold", 14}}, {{"mod:ore", 3}}}));
  EXPECT_FALSE(economy.admits({{"buy"}, {{"gold", 11}}, {{"mod:ore", 3}}}));
  EXPECT_FALSE(economy.admits({{"buy"}, {}, {{"mod:ore", 1}}}));
  EXPECT_TRUE(economy.admits({{"dig", "dig"}, {}, {{"clay", 4}}}));
  EXPECT_FALSE(economy.admits({{"dig"}, {}, {{"clay", 4}}}));
  EXPECT_FALSE(economy.admits({{"dig"}, {}, {{"clay", 1}}}));
  EXPECT_FALSE(economy.admits({{}, {}, {{"clay", 2}}}));
  EXPECT_TRUE(economy.admits({{"open"}, {}, {{"crown", 1}}}));
  EXPECT_FALSE(economy.admits({{"open"}, {}, {{"crown", 1}}, {"crown"}}));
}

TEST(StatedOdds, CountDrawsThatMeetConditionsOnRarityAndRolls) {
  const StatedOdds odds{{"boss",
                         {{"rarity=epic", 0.1},
                          {"axe,rolls.damage>=7", 0.1},
                          {"rolls.damage<7", 0.1},
                          {"bow,rarity=epic", 0.1}}}};
  const auto drop = [](int damage, const char* rarity) {
    return LedgerEntry{.made = {{.kind = "axe",
                                 .rolls = Object{{"damage", damage}},
                                 .labels = {{"rarity", rarity}}}},
                       .table = "boss"};
  };
  TableCounts counts;
  count_draws(counts, std::array{drop(7, "epic"), drop(9, "common"), drop(6, "common")}, odds);
  EXPECT_EQ(to_value(counts.at("boss").kinds),
            json(R"({"axe":3,"rarity=epic":1,"axe,rolls.damage>=7":2,"rolls.damage<7":1})"));
}

}  // namespace
}  // namespace cairn::test
