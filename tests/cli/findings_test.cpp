// Many bugs at once, findings that are set aside or become tests, and games without a ledger.
#include "harness/checks/cause.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Kiosk : public CommandTest {
 protected:
  static std::string with(std::string_view faults) {
    return fmt::format(" --exec 'FAULT={} /usr/bin/python3 {}'", faults,
                       source_path("tests/faulty/kiosk.py"));
  }
  static std::string fuzz(std::string_view faults, std::string_view flags = "") {
    return fmt::format("cairn fuzz --seed 1 --runs 200 --shrink-time 600 {}{}", flags,
                       with(faults));
  }
  static std::vector<std::string> texts_of(const Value& list, const char* key) {
    std::vector<std::string> texts;
    for (const Value& each : list.list()) texts.push_back(each[key].text());
    return texts;
  }
  std::vector<std::string> causes(std::string_view faults, const std::string& flags = "") const {
    return texts_of(run(fuzz(faults, "--json " + flags)).json()["failures"], "cause");
  }
  // It is refused while the bug lives, passes once that is mended, and fails when it is back.
  void becomes_a_test(std::string_view faulty, std::string_view mended) const {
    exits(1, fuzz(faulty, "--first"));
    exits(1, "cairn accept findings" + with(faulty));
    exits(0, "cairn accept findings" + with(mended));
    EXPECT_EQ(must("ls findings | wc -l; ls replays | wc -l").out, "0\n1\n");
    exits(0, "cairn replay replays --require guard" + with(mended));
    exits(1, "cairn replay replays" + with(faulty));
  }
};

using testing::ElementsAre;
using testing::UnorderedElementsAre;

TEST_F(Kiosk, EachBugOfOneVerbIsAFindingOfItsOwnWithOneLog) {
  EXPECT_THAT(causes("self,zero,tip,smash", "--junit out.xml --markdown out.md"),
              UnorderedElementsAre(HasSubstr("at hand to==player"), HasSubstr("at hand count=0"),
                                   HasSubstr("at hand how=tip"), HasSubstr("kiosk.py:")));
  EXPECT_EQ(must("ls findings | wc -l; grep -c '<failure' out.xml; grep -c '^#### ' out.md").out,
            "4\n4\n4\n");
}

TEST_F(Kiosk, ShardsAreMergedByCause) {
  for (const int shard : {0, 1})
    run(fmt::format(
        "cairn fuzz --seed 1 --runs 64 --generator uniform --json --shard {0}/2{1} > {0}.json",
        shard, with("tip,keep")));
  EXPECT_THAT(texts_of(run("cairn merge 0.json 1.json").json()["failures"], "cause"),
              UnorderedElementsAre(HasSubstr("at hand how=tip"), HasSubstr("at sell after buy")));
}

TEST_F(Kiosk, AKnownFindingFailsNothingAndHidesNoOtherInItsVerb) {
  exits(1, fuzz("self,smash,spring"));
  must("mv findings known");
  const Value report = must(fuzz("self,smash,spring", "--json --require goods_conserved")).json();
  ASSERT_EQ(report["known"].list().size(), 3);
  for (const Value& known : report["known"].list()) EXPECT_GT(known["times"].integer(), 0) << known;
  EXPECT_THAT(causes("self,smash,spring,zero", "--first"), ElementsAre(HasSubstr("count=0")));
  EXPECT_THAT(exits(0, fuzz("self,smash")),
              testing::ContainsRegex("mended +known/goods_conserved.* no longer fails"));
  exits(1, fuzz("self", "--known findings --out elsewhere"));
}

TEST_F(Kiosk, AKnownFindingDoesNotFailConformButAnotherBugDoes) {
  exits(1, "cairn conform" + with("keep,smash"));
  exits(1, fuzz("keep,smash", "--out known-bugs"));
  EXPECT_THAT(exits(0, "cairn conform --known known-bugs" + with("keep,smash")),
              testing::ContainsRegex("left out +.*hand"));
  exits(1, "cairn conform --known known-bugs" + with("keep,smash,spring"));
}

TEST_F(Kiosk, AnAmountThatVariesIsOneFindingWhichFailsAgain) {
  for (const char* seed : {"1", "2", "3", "4"}) {
    const Value failures =
        run(fmt::format("cairn fuzz --seed {} --runs 200 --json{}", seed, with("debt")))
            .json()["failures"];
    ASSERT_EQ(failures.list().size(), 1) << failures;
    EXPECT_EQ(failures.list().front()["reproduced"], Value(true));
  }
}

TEST(Causes, OneAmountIsTheGistOfAnAmountThatVariesButNotOfAnother) {
  const auto of_amount = [](std::string amount) {
    return Cause::of("goods_conserved", {"goods appear", std::move(amount), {{"take"}}, {"bag"}});
  };
  EXPECT_TRUE(is_the_gist_of(of_amount("several"), of_amount("")));
  EXPECT_FALSE(is_the_gist_of(of_amount("several"), of_amount("one")));
}

TEST_F(Kiosk, ALogOfAnOutsideGameAsksForItsCommandAndAnErrorIsBrief) {
  exits(1, fuzz("keep", "--first"));
  EXPECT_THAT(exits(2, "cairn accept findings"),
              testing::AllOf(HasSubstr("add --exec"), Not(HasSubstr("did you mean")),
                             Not(testing::ContainsRegex("\n +skipped"))));
}

TEST_F(Kiosk, APriceThatIsTakenInPartOrNotAtAllIsOneCause) {
  exits(1, fuzz("cheap", "--first --out known"));
  exits(0, fuzz("free"));
}

TEST_F(Kiosk, APriceThatIsNotTakenHidesNoGoodsThatAppearInItsVerb) {
  exits(1, fuzz("free", "--first --out known"));
  EXPECT_THAT(causes("free,baker"), ElementsAre("goods appear (several) in player N at buy"));
}

TEST_F(Kiosk, AKnownCrashIsSeldomMetAgain) {
  exits(1, fuzz("smash", "--first --out k"));
  const Value report = must(fuzz("smash", "--json --known k")).json();
  // A third of all guesses at that verb would crash.
  EXPECT_LT(10 * report["known"].list().at(0)["times"].integer(),
            report["events"]["accepted"]["hand"].integer());
}

TEST_F(Kiosk, ADuplicationBecomesATestThatNeverGoesBlind) {
  becomes_a_test("self", "");
  EXPECT_THAT(exits(1, "cairn replay replays" + with("self,cooldown")),
              HasSubstr("no longer as \"to_oneself\""));
  exits(1, "cairn replay replays --update loot" + with("self,cooldown"));
  EXPECT_THAT(exits(2, "cairn replay replays" + with("no_ledger")),
              HasSubstr("a test of goods_conserved"));
  exits(2, "cairn replay replays --no-invariants" + with(""));
  EXPECT_THAT(exits(2, "cairn accept replays" + with("")), HasSubstr("a test already"));
  must("cairn export replays/* -o test.jsonl && cairn import test.jsonl -o again.cairn");
  exits(1, "cairn replay again.cairn" + with("self,cooldown"));
}

TEST_F(Kiosk, AFindingWhoseWayIsCutOffIsNotAccepted) {
  exits(1, fuzz("keep", "--first"));
  EXPECT_THAT(exits(1, "cairn accept findings" + with("keep,poor")), HasSubstr("too_dear"));
  exits(1, "cairn replay findings --update loot --force" + with("keep,poor"));
  exits(0, "cairn accept findings --fix-is-earlier --to tests" + with("poor"));
  exits(1, "cairn replay tests" + with("keep"));
}

TEST_F(Kiosk, OnlyAFindingIsAccepted) {
  write("script.jsonl", R"({"tick":0,"player":1,"do":"buy"})");
  must("cairn record --seed 1 --script script.jsonl -o run.cairn" + with(""));
  EXPECT_THAT(exits(2, "cairn accept run.cairn" + with("")), HasSubstr("it is no finding"));
  EXPECT_TRUE(has("run.cairn"));
}

TEST_F(Kiosk, ACrashBecomesATest) { becomes_a_test("smash", ""); }

TEST_F(Kiosk, WrongOddsOfARarityBecomeATest) {
  becomes_a_test("odds,dull", "odds");
  exits(2, "cairn replay replays" + with(""));
  exits(0, fuzz("odds", "--require stated_odds"));
}

TEST_F(Kiosk, AFaultThatComesByChanceFailsItsTestEveryTime) {
  write("script.jsonl", R"({"tick":0,"player":1,"do":"draw"})");
  must("cairn record --seed 1 --script script.jsonl -o run.cairn" + with("no_ledger"));
  must(
      R"(cairn export run.cairn | jq -c 'if .cairn then .deep = true | .guard = {cause: {property: "same_again"}} else . end' | cairn import - -o found.cairn)");
  exits(0, "cairn accept found.cairn" + with("no_ledger"));
  for (int time = 0; time < 5; ++time) exits(1, "cairn replay replays" + with("no_ledger,chance"));
}

TEST_F(Kiosk, ATestOfALoopInTheDataPlaysTodaysData) {
  write("prices.json", R"({"buy":5,"sell":6})");
  exits(1, fuzz("", "--first"));
  exits(1, "cairn accept findings" + with(""));
  write("prices.json", R"({"buy":5,"sell":4})");
  EXPECT_THAT(exits(0, "cairn accept findings" + with("")),
              HasSubstr("no_gain_loop under today's data"));
  exits(0, "cairn replay replays" + with(""));
  write("prices.json", R"({"buy":5,"sell":6})");
  exits(1, "cairn replay replays" + with(""));
}

TEST_F(Kiosk, AnEconomyListsItsFlowsWithSuspectsFirstAndIsThenTheLedger) {
  const Value flows =
      must("cairn economy --seed 1 --runs 200 -o flows.txt --json" + with("no_ledger,zero"))
          .json()["flows"];
  EXPECT_THAT(texts_of(flows, "rule"),
              ElementsAre("hand: nothing -> 1 coin", "buy: 5 coin -> 1 bun",
                          "draw: nothing -> 1 pin", "sell: 1 bun -> 4 coin"));
  for (const Value& flow : flows.list()) {
    EXPECT_EQ(flow["suspect"], flow["verb"] == Value("hand"));
    EXPECT_LE(flow["actions"].integer(), 2);
    exits(0, "cairn replay " + flow["log"].text() + with("no_ledger,zero"));
  }
  exits(1, "cairn replay economy/hand.cairn --economy flows.txt" + with("no_ledger,zero"));
  must("cp economy/hand.cairn mended.cairn");
  EXPECT_THAT(exits(2, "cairn accept mended.cairn" + with("no_ledger")), HasSubstr("--economy"));
  const std::string accept = "cairn accept mended.cairn --economy flows.txt";
  EXPECT_NE(run(accept + with("no_ledger,zero")).code, 0);
  exits(0, accept + with("no_ledger"));
  exits(0, "cairn replay replays" + with("no_ledger"));
  EXPECT_THAT(exits(1, "cairn replay replays" + with("no_ledger,zero")),
              HasSubstr("goods_conserved"));
  exits(0, fuzz("no_ledger", "--economy flows.txt --require goods_conserved"));
  EXPECT_THAT(exits(1, fuzz("no_ledger,keep", "--economy flows.txt --first")),
              HasSubstr("add to flows.txt the line sell: nothing -> 4 coin"));
  exits(0, "cairn accept findings" + with("no_ledger"));
  exits(1, "cairn replay replays" + with("no_ledger,keep"));
  must("sed -i 's/^# hand/hand/' flows.txt");
  exits(0, fuzz("no_ledger,zero", "--economy flows.txt"));
  must("rm flows.txt");
  exits(2, "cairn replay replays" + with("no_ledger"));
}

TEST_F(Kiosk, AnEconomyShowsALoopAndLeavesOutWhatTheLedgerExplains) {
  write("prices.json", R"({"buy":5,"sell":6})");
  const Value flows =
      run("cairn economy --seed 1 --runs 200 --json" + with("no_ledger")).json()["flows"];
  EXPECT_THAT(flows.list().at(0)["reason"].text(), HasSubstr("no_gain_loop"));
  must("rm prices.json");
  EXPECT_THAT(
      texts_of(must("cairn economy --seed 1 --runs 100 --json" + with("spring")).json()["flows"],
               "rule"),
      ElementsAre("draw: nothing -> 1 pin"));
}

TEST_F(Kiosk, AFaultyEconomyFileIsRefusedWithItsLine) {
  for (const char* line : {"buy 5 coin -> 1 bun", "buy: coin -> 1 bun", "buy: 5..2 coin -> 1 bun",
                           "buy: 5 coin -> 1 bun; often", "buy: 5 coin, 1 pin -> 1 bun"}) {
    write("flows.txt", fmt::format("# Flows\n{}\n", line));
    EXPECT_THAT(exits(2, fuzz("no_ledger", "--economy flows.txt")),
                HasSubstr("flows.txt: line 2: "))
        << line;
  }
}

}  // namespace
}  // namespace cairn::test
