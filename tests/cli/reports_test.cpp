// A report leads with its finding, counts what was played, and loses and leaks nothing.
#include "tests/testing.hpp"

namespace cairn::test {

namespace {

class Reports : public CommandTest {
 protected:
  static std::string fuzz(std::string_view flags = "") {
    return fmt::format("FAULT=one_place faulty fuzz --game market --seed 1 --runs 5000 --first {}",
                       flags);
  }
};

TEST_F(Reports, OpenWithTheFindingAndNameWhatPassedOnlyOnRequest) {
  EXPECT_THAT(run(fuzz()).out,
              AllOf(testing::StartsWith("one_place: failed"), Not(HasSubstr("sound_counts"))));
  EXPECT_THAT(run(fuzz("--checks")).out,
              testing::ContainsRegex("passed +sound_counts .[1-9][0-9]* judged"));
}

TEST_F(Reports, OneBugIsOneFailureAndHasATime) {
  const Value report = run(fuzz("--json --junit out.xml")).json();
  EXPECT_EQ(must("grep -c '<failure' out.xml").out, "1\n");
  EXPECT_THAT(read("out.xml"), testing::ContainsRegex("<testsuite [^>]*time=\"[0-9]"));
  const double found_s = report["failures"].list().at(0)["seconds"].real().value_or(0);
  EXPECT_TRUE(found_s > 0 && found_s <= report["seconds"].real().value_or(0));
}

TEST_F(Reports, TheReplayOfAShrunkFindingShowsAllItsActions) {
  const std::string log = run(fuzz("--json")).json()["failures"].list().at(0)["log"].text();
  EXPECT_THAT(
      exits(1, "FAULT=one_place faulty replay " + log),
      AllOf(HasSubstr("player 1 buy"), HasSubstr("player 1 give"), Not(HasSubstr("cairn shrink"))));
}

TEST_F(Reports, CountTheTicksThatWerePlayed) {
  const Value report =
      must(fmt::format(
               "cairn fuzz --seed 1 --runs 40 --jobs 1 --json --strategies=-determinism --exec "
               "'tee -a requests | python3 {}'",
               source_path("tests/faulty/depot.py")))
          .json();
  const std::int64_t steps = must(R"(grep -c '"op":"step"' requests)").json().integer();
  // The others were played to find the players.
  EXPECT_LE(report["ticks"].integer(), steps);
  EXPECT_GE(report["ticks"].integer() * 10, steps * 9);
}

TEST_F(Reports, ShowThatAStrategyWithNothingToDoStarvesNoOther) {
  const Value counts = must(fmt::format("cairn fuzz --seed 1 --runs 150 --jobs 1 --json "
                                        "--strategies values,exchanges --exec 'python3 {}'",
                                        source_path("tests/faulty/depot.py")))
                           .json()["strategies"];
  EXPECT_GT(10 * counts["values"]["steps"].integer(), counts["random"]["steps"].integer());
}

TEST_F(Reports, ASecondCampaignKeepsTheFindingsOfTheFirst) {
  const auto log_of = [&](const char* flags) {
    return run(fmt::format("FAULT=crash faulty fuzz --seed 2 --runs 5 --json {}", flags))
        .json()["failures"]
        .list()
        .at(0)["log"]
        .text();
  };
  const std::string first = log_of("");
  const std::string bytes = read(first);
  EXPECT_EQ(log_of(""), first);
  EXPECT_NE(log_of("--set depth=1"), first);
  EXPECT_EQ(read(first), bytes);
}

TEST_F(Reports, AFindingThatCannotBeWrittenIsStillShown) {
  const Outcome outcome =
      run("trap '' XFSZ; set -o pipefail; (ulimit -f 0; " + fuzz() + " 2>&1) | cat");
  EXPECT_NE(outcome.code, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("player 1 give"), HasSubstr("File too large")));
}

TEST_F(Reports, ThatTravelLeaveOutTheGamesCommand) {
  const std::string game = " --exec 'TOKEN=hunter2 FAULT=crash faulty child'";
  record_pit();
  exits(1, "cairn fuzz --seed 2 --runs 5 --junit a.xml --markdown a.md --html a.html" + game);
  exits(1, "cairn replay pit.cairn --junit b.xml" + game);
  exits(1,
        "faulty replay pit.cairn --junit c.xml --against 'TOKEN=hunter2 FAULT=state faulty child'");
  run("cairn view pit.cairn -o b.html" + game);
  for (const char* file : {"a.xml", "a.md", "a.html", "b.xml", "c.xml", "b.html"})
    EXPECT_THAT(read(file), Not(HasSubstr("hunter2"))) << file;
  EXPECT_THAT(read("a.md"), HasSubstr("--exec \"$GAME\""));
}

}  // namespace

}  // namespace cairn::test
