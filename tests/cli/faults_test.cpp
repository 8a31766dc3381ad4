// Restarts, failed calls and races, in a linked game. tests/adapters has the same for each library.
#include <csignal>

#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Faults : public CommandTest {
 protected:
  static std::string fuzz(std::string_view fault) {
    return fmt::format("FAULT={} faulty fuzz --game mint --seed 1 --runs 3000 --first", fault);
  }

  // Records those lines, and replays them.
  std::string replayed(int code, std::string_view fault, std::string_view script) const {
    write("script.jsonl", script);
    return exits(code,
                 fmt::format("export FAULT={}; faulty record --game mint --seed 1 --force "
                             "--script script.jsonl -o run.cairn; faulty replay run.cairn --checks",
                             fault));
  }
};

TEST_F(Faults, AGameThatIsRightRaisesNoAlarm) {
  exits(0, fuzz("none") +
               " --require all_or_nothing,nothing_gained_by_restart,nothing_lost_by_restart");
  exits(0, fuzz("told_gift") + " --require nothing_gained_by_restart");
  EXPECT_THAT(exits(2, fuzz("not_durable") + " --require nothing_lost_by_restart"),
              HasSubstr("no restart met a durable holder"));
}

TEST_F(Faults, EachBugIsFoundShrunkAndBecomesATest) {
  for (const auto& [fault, property, most_actions] :
       {std::tuple("two_writes", "all_or_nothing", 3),
        {"no_lock", "goods_conserved", 4},
        {"boot_gift", "nothing_gained_by_restart", 1},
        {"unsaved_wage", "nothing_lost_by_restart", 2},
        {"safe_closes", "source_drops_once", 3}}) {
    const Value found = run(fuzz(fault) + " --json").json()["failures"].list().at(0);
    EXPECT_EQ(found["property"], property) << fault;
    EXPECT_LE(found["actions"].integer(), most_actions) << fault;
    exits(0, "rm -rf replays; faulty accept findings && faulty replay replays");
    EXPECT_THAT(exits(1, fmt::format("FAULT={} faulty replay replays", fault)),
                HasSubstr(property));
  }
}

TEST_F(Faults, AFixThatOnlyRenumbersTheCallsIsNoFix) {
  exits(1, fuzz("late_writes"));
  EXPECT_THAT(exits(1, "FAULT=two_writes faulty accept findings"),
              AllOf(HasSubstr("the fault left 4 coin less"), HasSubstr("if moved")));
  exits(0, "faulty accept findings && faulty replay replays --require all_or_nothing");
  EXPECT_THAT(exits(1, "FAULT=two_writes faulty replay replays"),
              HasSubstr("the fault left 4 coin less"));
}

TEST_F(Faults, TheFirstAreDealtWithinAFewHundredTicks) {
  const Value report = run(fuzz("two_writes") + " --json").json();
  EXPECT_EQ(report["failures"].list().at(0)["property"], "all_or_nothing");
  EXPECT_LT(report["ticks"].integer(), 400);
}

TEST_F(Faults, AReportReadsAsAStory) {
  EXPECT_THAT(
      exits(1, fuzz("no_lock")),
      testing::ContainsRegex(
          "held (before|after) mint.cpp:[0-9]+\n.*player [12]'s [a-z]+ goes on\n.*was held"));
  const std::string cut = replayed(1, "two_writes", R"({"tick":0,"player":1,"do":"pay"}
{"tick":0,"player":0,"do":"@hold","call":2}
{"tick":0,"player":0,"do":"@restart"})");
  EXPECT_THAT(cut, AllOf(HasSubstr("held before call 2"), HasSubstr("the fault left 4 coin less"),
                         HasSubstr("player 1: coin 10 -> 6")));
}

TEST_F(Faults, AnOverdraftIsShownAsItWasListed) {
  EXPECT_THAT(replayed(1, "overdraft", R"({"tick":0,"player":1,"do":"pay"}
{"tick":1,"player":1,"do":"pay"}
{"tick":2,"player":1,"do":"pay"})"),
              HasSubstr("player 1: 2 -> -2; player 2: 18 -> 22"));
}

TEST_F(Faults, AFailedActionIsCreditedWithWhatTookEffect) {
  EXPECT_THAT(replayed(0, "none", R"({"tick":0,"player":1,"do":"earn"}
{"tick":0,"player":0,"do":"@fail","call":1,"after":1}
{"tick":1,"player":1,"do":"earn"}
{"tick":1,"player":0,"do":"@fail","call":1}
{"tick":2,"player":0,"do":"@restart"})"),
              HasSubstr("all_or_nothing (2 judged)"));
  EXPECT_THAT(exits(0, "faulty events run.cairn --text"), HasSubstr("reason=failed"));
}

TEST_F(Faults, ACallPastAHoldFailsInWhicheverOrderTheyAreListed) {
  constexpr std::string_view fail = R"("@fail","call":2)";
  constexpr std::string_view hold = R"("@hold","call":1)";
  for (const auto& [first, second] : {std::pair(fail, hold), {hold, fail}}) {
    const std::string script = fmt::format(R"({{"tick":0,"player":1,"do":"pay"}}
{{"tick":0,"player":0,"do":{}}}
{{"tick":0,"player":0,"do":{}}}
{{"tick":1,"player":0,"do":"@release"}})",
                                           first, second);
    EXPECT_THAT(replayed(1, "two_writes", script), HasSubstr("the fault left 4 coin less"));
  }
}

TEST_F(Faults, AFaultWithNothingToStrikeIsRejected) {
  replayed(0, "none", R"({"tick":0,"player":0,"do":"@release"}
{"tick":1,"player":1,"do":"earn"}
{"tick":1,"player":0,"do":"@fail","call":2})");
  EXPECT_THAT(exits(0, "faulty events run.cairn"),
              AllOf(HasSubstr("no such action is held"), HasSubstr("there is no such call")));
}

TEST_F(Faults, FoldersAreRemovedAlsoAfterASignal) {
  must(
      "mkdir scratch; touch scratch/theirs; TMPDIR=scratch faulty fuzz --game mint --seed 1 --runs "
      "200");
  EXPECT_EQ(must("ls scratch").out, "theirs\n");
  for (const int signal : {SIGINT, SIGHUP}) {
    Background campaign(*this, "env TMPDIR=scratch faulty fuzz --game mint --seed 1 --time 600");
    await([&] { return run("ls scratch/cairn-*/*/purses").code == 0; });
    campaign.signal(signal);
    campaign.wait();
    await([&] { return must("ls scratch").out == "theirs\n"; });
  }
}

}  // namespace
}  // namespace cairn::test
