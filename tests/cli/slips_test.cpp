// A slip of the user's must neither cost a file nor pass for a clean result.
#include "games/kits.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Slips : public CommandTest {
  void SetUp() override { must("cairn record --seed 42 --bots 2 --ticks 300 -o run.cairn"); }
};

TEST_F(Slips, NoReportOrTextReplacesALog) {
  const std::string before = read("run.cairn");
  exits(2, "cp run.cairn second.cairn; cairn replay --junit run.cairn second.cairn");
  exits(2, "cairn export run.cairn -o ./run.cairn --force");
  EXPECT_EQ(read("run.cairn"), before);
}

TEST_F(Slips, APackForNoneOfTheLogsIsNothingToCheck) {
  write_pack("pack", mine_pack());
  EXPECT_THAT(exits(2, "cairn replay run.cairn --data pack"), HasSubstr("nothing to check"));
}

TEST_F(Slips, AMisspeltFlagKeyOrNameIsPointedOut) {
  EXPECT_THAT(exits(2, "cairn record --sed 4"), HasSubstr("--sed 4"));
  EXPECT_THAT(exits(0, "cairn events run.cairn --where rarty=rare"), HasSubstr("no event matches"));
  EXPECT_THAT(exits(2, "cairn record --game mine --set lang=fr -o x"), HasSubstr(R"("en", "de")"));
  EXPECT_THAT(exits(2, "cairn import run.cairn -o x"), HasSubstr("cairn export"));
  Files pack = cave_pack();
  pack["tables.json"] = replaced(pack["tables.json"], "quantity", "quantiy");
  write_pack("pack", pack);
  EXPECT_THAT(exits(0, "cairn roll cave1_chest --seed 1 --data pack"), HasSubstr("quantiy"));
}

TEST_F(Slips, TheGameMayBeNamedBesideALog) {
  exits(0, "cairn inspect run.cairn --game cave");
  EXPECT_THAT(exits(2, "cairn events run.cairn --game mine"), HasSubstr(R"(a log of "cave")"));
}

TEST_F(Slips, FuzzPlaysTheCaveThatIsAskedFor) {
  exits(0, "cairn fuzz --seed 1 --runs 2 --set cave=cave2");
}

TEST_F(Slips, AnExportThatWasCutIsSalvagedAndBlamesNoSim) {
  must(R"(cairn export run.cairn | sed -n '1,/"event":"drop"/p' | cairn import - -o cut)");
  EXPECT_EQ(must("cairn inspect cut --json").json()["stop"], "salvaged");
  exits(0, "cairn replay cut");
}

TEST_F(Slips, ResultsThatATextFormCannotHoldAreRefused) {
  for (const char* lines : {R"({"tick":0,"unanswered":true}\n{"tick":0,"event":"drop"})",
                            R"({"tick":1,"stop":"stopped","hash":"1"})"}) {
    exits(2, fmt::format(R"(printf '{{"cairn":1,"seed":"1"}}\n{}' | cairn import - -o x)", lines));
  }
}

TEST_F(Slips, LootThatALogLeavesOutIsReportedAsSkipped) {
  for (const char* edit : {".loot_events = []", R"(.ignored = ["item"])"}) {
    must(
        fmt::format("cairn export run.cairn | jq -c 'if .cairn then {} else select(.event == null) "
                    "end' | cairn import - --force -o x",
                    edit));
    EXPECT_THAT(run("cairn replay x").out, HasSubstr("skipped   loot"));
  }
}

TEST_F(Slips, AStatMoreOnAnItemInAListIsOtherLoot) {
  must("cairn export " + source_path("replays/cave/death-bag-looted.cairn") +
       " | jq -c 'if .items then .items[].base = {} else . end' | cairn import - -o x");
  EXPECT_THAT(exits(1, "cairn replay x"), HasSubstr("items[0].base."));
}

TEST_F(Slips, InspectSaysWhenTheStateIsNotTheRecordedRuns) {
  must("cairn export run.cairn | sed '3,20s/Amber Bead/Glass Bead/' | cairn import - -o x");
  EXPECT_THAT(exits(0, "cairn inspect x --at 5"), HasSubstr("diverged"));
  EXPECT_EQ(must("cairn inspect run.cairn --at 299 --json").json()["keyframe"], 299);
}

}  // namespace
}  // namespace cairn::test
