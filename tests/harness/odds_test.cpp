#include "harness/odds/odds.hpp"
#include "games/kits.hpp"

#include "harness/odds/chosen_tables.hpp"
#include "harness/odds/verify_odds.hpp"
#include "sim/core/find.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

std::unique_ptr<LootTables> tables_of(const std::string& tables) {
  return load_tables(
      cave_kit(),
      {{"items.json", R"([{"id":"a","name":"A","slot":"material","stack":9,"value":10},
      {"id":"late","name":"L","slot":"head","min_level":3}, {"id":"u","name":"U","slot":"head","unique":true,"fixed":[]}])"},
       {"affixes.json", "[]"},
       {"tables.json", tables}},
      "");
}

ItemOdds odds_of(const LootTables& tables, const char* item, const Conditions& conditions = {}) {
  const TableOdds odds = table_odds(tables, "t", conditions);
  return *find_by(odds.items, &ItemOdds::def_id, item);
}

TEST(Odds, AUniqueLeavesThePoolBetweenPicks) {
  const auto tables = tables_of(
      R"([{"id":"t","rolls":2,"entries":[{"weight":1,"item":"u"},{"weight":1,"item":"a","quantity":[1,3]},{"weight":2,"nothing":true}]}])");
  EXPECT_EQ(odds_of(*tables, "u").fraction, "7/16");
  // 1/4 at once; or 1/4 × 1/3 after the unique; or 1/2 × 1/4 after nothing.
  EXPECT_EQ(odds_of(*tables, "a").fraction, "11/24");
  EXPECT_DOUBLE_EQ(odds_of(*tables, "a").expected, 2 * (1. / 4 + 1. / 12 + 3. / 16));
  EXPECT_EQ(odds_of(*tables, "u").drops_for_95, 6);
}

TEST(Odds, FollowLevelsBoostsRollRangesAndDialects) {
  const auto tables =
      tables_of(R"([{"id":"t","rolls":[0,1],"entries":[{"weight":1,"table":"inner"}]},
      {"id":"inner","rolls":2,"entries":[{"weight":1,"item":"late"},{"weight":1,"nothing":true}]}])");
  EXPECT_EQ(odds_of(*tables, "late").chance, 0);
  EXPECT_EQ(odds_of(*tables, "late", {3}).fraction, "1/4");
  EXPECT_EQ(odds_of(*tables, "late", {3, 1, Object{{"dialect", "go"}}}).fraction, "3/8");
  EXPECT_DOUBLE_EQ(odds_of(*tables, "late", {3, 3}).rarities.at("epic"), 30. / 1'600);
}

TEST(Odds, PastTheLimitAreSampledWithAnInterval) {
  const auto tables = tables_of(
      R"([{"id":"t","rolls":[0,900],"entries":[{"weight":999999999989,"nothing":true},{"weight":1000000007,"item":"a"},{"weight":1000003,"item":"u"}]}])");
  const ItemOdds odds = odds_of(*tables, "a");
  EXPECT_EQ(odds.fraction, "");
  EXPECT_THAT(odds.interval,
              ElementsAre(testing::DoubleNear(0.338, 0.006), testing::DoubleNear(0.343, 0.006)));
}

// Its model is of one pack, and its roller of another.
class Mismatched final : public LootTables {
 public:
  Mismatched(const std::string& file, const char* from, const char* to) {
    Files pack = cave_pack();
    claimed_ = load_tables(cave_kit(), pack, "");
    pack[file] = replaced(pack[file], from, to);
    real_ = load_tables(cave_kit(), pack, "");
  }

  int seed_bits() const override { return 64; }
  Model model(const Conditions& conditions) const override { return claimed_->model(conditions); }
  Sampler sampler(std::size_t table, const Conditions& conditions) const override {
    return real_->sampler(table, conditions);
  }
  RunRoller roller(const RollPlan& /*plan*/, const Conditions& /*conditions*/) const override {
    return {};
  }
  std::vector<double> affix_counts(const Made& like, int level) const override {
    return claimed_->affix_counts(like, level);
  }

 private:
  std::unique_ptr<LootTables> claimed_;
  std::unique_ptr<LootTables> real_;
};

TEST(Odds, VerifyTellsAWrongWeightOrQuantityFromARightOne) {
  const auto first_mismatch = [](const LootTables& tables) {
    const OddsFit fit = verify_odds(tables, "cave1_grunt", {5, 3}, 200'000, 1);
    return fit.fits ? "none" : fit.mismatches.front().what;
  };
  EXPECT_EQ(first_mismatch(Mismatched("tables.json", "60", "60")), "none");
  EXPECT_EQ(first_mismatch(Mismatched("tables.json", R"("weight": 25)", R"("weight": 26)")),
            "drops with health_potion");
  EXPECT_EQ(first_mismatch(Mismatched("tables.json", "[1, 3]", "[1, 2]")), "quantity of iron_ore");
}

TEST(Statistics, TheBinomialTestIsExactAndCorrectedForItsCompany) {
  EXPECT_DOUBLE_EQ(test_count("", 0, 10, 0.5).p_value, 2. / 1'024);
  EXPECT_EQ(test_count("", 1, 10, 0).p_value, 0);
  const CountTest unlikely{"", 0, 0, 0, 0.0006};
  EXPECT_FALSE(judge({unlikely}).fits);
  EXPECT_TRUE(judge({unlikely, unlikely}).fits);
}

}  // namespace
}  // namespace cairn::test
