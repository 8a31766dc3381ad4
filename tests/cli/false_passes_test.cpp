// Exit 0 means that all that was asked for was checked, and held; and blame goes where it is due.
#include <csignal>
#include "games/kits.hpp"
#include "sim/core/text.hpp"
#include "tests/testing.hpp"

namespace cairn::test {

namespace {

class Quarry : public CommandTest {
  void SetUp() override {
    write("script", R"({"tick":1,"player":1,"do":"dig","depth":2}
{"tick":3,"player":1,"do":"rest"}
{"tick":5,"player":1,"do":"dig","depth":7})");
    must("cairn record --seed 1 --script script -o log" + with(""));
  }

 protected:
  static std::string child(std::string_view faults) {
    return fmt::format("'FAULT={} python3 {}'", faults, source_path("tests/faulty/quarry.py"));
  }
  static std::string with(std::string_view faults) { return " --exec " + child(faults); }

  Value first_failure(std::string_view faults) const {
    return run("cairn fuzz --seed 1 --runs 200 --first --shrink-time 600 --json" + with(faults))
        .json()["failures"]
        .list()
        .at(0);
  }
};

TEST_F(Quarry, WithoutAFaultEveryCheckIsListedAndHolds) {
  const Value report = must(
                           "cairn fuzz --seed 1 --runs 20 --json --junit out.xml --require "
                           "loot,state,restore,same_again" +
                           with(""))
                           .json();
  for (const Value& check : report["checks"].list()) {
    // It gives no holdings.
    const bool needs_more = check["name"] == Value("situations") ||
                            check["remedy"].text().starts_with("it needs a game");
    EXPECT_EQ(check["status"], needs_more ? "skipped" : "passed") << check;
    EXPECT_EQ(check["remedy"].text().empty(), check["status"] == Value("passed")) << check;
    EXPECT_THAT(read("out.xml"), HasSubstr(fmt::format("name=\"{}\"", check["name"].text())));
  }
  EXPECT_THAT(read("out.xml"), HasSubstr(R"(<skipped message="the game declares none">)"));
  EXPECT_THAT(
      exits(0, "cairn replay log" + with("")),
      AllOf(HasSubstr("checks    6 passed, 18 skipped"), HasSubstr("skipped   same_again")));
  EXPECT_THAT(exits(2, "cairn replay log --require lot" + with("")),
              HasSubstr(R"(did you mean "loot")"));
}

TEST_F(Quarry, AFindingNamesWhatWasChangedAndTheFieldThatDiffers) {
  const Value failure = first_failure("time_zone");
  EXPECT_EQ(failure["property"], "same_in_another_time_zone");
  EXPECT_THAT(failure["detail"].text(), HasSubstr("vein"));
}

TEST_F(Quarry, TheFieldIsNamedThoughShrinkingIsCutShort) {
  const std::string slow = fmt::format("'sleep 0.3; FAULT=time_zone /usr/bin/python3 {}'",
                                       source_path("tests/faulty/quarry.py"));
  EXPECT_THAT(exits(1, "cairn fuzz --seed 1 --runs 200 --first --shrink-time 0.2 --exec " + slow),
              HasSubstr("in the state, vein"));
}

TEST_F(Quarry, TheFieldIsNamedThoughItDiffersOnlyByChance) {
  for (int campaign = 0; campaign < 8; ++campaign)
    EXPECT_THAT(first_failure("coin")["detail"].text(), HasSubstr("vein"));
}

TEST_F(Quarry, AChangeIsNotBlamedForWhatOnePlainPlayAlsoShows) {
  const Value result = first_result("cairn replay log --deep" + with("moody"));
  EXPECT_EQ(result["property"], "same_again");
}

TEST_F(Quarry, AChangeThatTheGameDidNotSeeIsNoPass) {
  const std::string replay = "cairn replay log --require ";
  const std::string quarry = source_path("tests/faulty/quarry.py");
  for (const std::string check : {"same_at_another_time", "same_in_another_time_zone",
                                  "same_in_another_locale", "same_with_other_hash_seeds"}) {
    exits(0, fmt::format("{}{} --exec '/usr/bin/python3 {}'", replay, check, quarry));
    exits(2, replay + check + with("no_environment"));
    exits(2, fmt::format("{}{} --exec 'env -i PYTHONHASHSEED=3 /usr/bin/python3 {}'", replay, check,
                         quarry));
  }
}

TEST_F(Quarry, TheUsersPreloadedLibraryStaysBesideTheFakeClock) {
  must(fmt::format(
      "LD_PRELOAD=libm.so.6 cairn replay log --deep --exec 'echo $LD_PRELOAD >> seen; python3 {}'",
      source_path("tests/faulty/quarry.py")));
  EXPECT_THAT(must("grep faketime seen").out, HasSubstr("libm.so.6"));
}

TEST_F(Quarry, TheOrderOfASetIsBlamedOnHashSeedsAlone) {
  for (int campaign = 0; campaign < 3; ++campaign)
    EXPECT_EQ(first_failure("set_order")["property"], "same_with_other_hash_seeds");
}

TEST_F(Quarry, AScriptThatCrashesTheSimLeavesALogOfThat) {
  exits(1, "cairn record --seed 1 --script script -o crash" + with("two_crashes"));
  EXPECT_EQ(first_result("cairn replay crash" + with("two_crashes"))["verdict"], "crashed");
  EXPECT_EQ(must("cairn inspect crash --json").json()["actions"], 3);
  EXPECT_EQ(must("faulty record --game tower --seed 1 --ticks 2 -o idle --json").json()["ticks"],
            2);
}

TEST_F(Quarry, TheRunThatWasReallyPlayedIsCompared) {
  for (const auto& [fault, property] : {std::pair("first_run", "same_again"),
                                        {"suggest_digs", "same_with_suggestions"},
                                        {"keeps_choice", "same_after_another_seed"}}) {
    const Value failure = first_failure(fault);
    EXPECT_EQ(failure["property"], property);
    EXPECT_EQ(first_result("cairn replay " + failure["log"].text() + with(fault))["property"],
              property);
  }
}

TEST_F(Quarry, AFieldThatOneSideLacksIsADifferenceOrIsReported) {
  must("cairn record --seed 1 --script script -o newer" + with("new_field"));
  exits(1, "cairn diff log newer");
  exits(1, "cairn diff newer log");
  exits(1, "cairn replay log --against " + child("") + with("new_field"));
  exits(1, "cairn replay log --against " + child("new_field") + with(""));
  EXPECT_THAT(exits(0, "cairn replay log" + with("new_field")),
              HasSubstr(R"(lacks the field "cut")"));
  exits(2, "cairn replay log --require loot" + with("new_field"));
  exits(0, "cairn replay log --update loot" + with("new_field"));
  exits(0, "cairn diff log newer && cairn replay log --require loot" + with("new_field"));
}

TEST_F(Quarry, AnActionThatIsNewlyRejectedFailsAReplay) {
  EXPECT_THAT(exits(1, "cairn replay log" + with("no_rest")),
              AllOf(HasSubstr("tick 3"), HasSubstr("newly rejected")));
  // A server's own log need not say what it rejected.
  must("cairn export log | jq -c 'del(.build)' | grep -v serial | cairn import - -o servers");
  EXPECT_THAT(run("cairn replay servers --checks" + with("no_rest")).out,
              HasSubstr("skipped   rejections"));
}

TEST_F(Quarry, AHashWhoseLowByteNeverChangesStillTellsTheTick) {
  EXPECT_EQ(first_result("cairn replay log" + with("rest_counts"))["first_tick"], 3);
}

TEST_F(Quarry, ALogThatHoldsItsUnmixedHashStillVerifies) {
  const std::string replay = "cairn replay --require state " +
                             source_path("tests/frozen/format-1-child/unmixed-hash.cairn");
  exits(0, replay + with(""));
  exits(1, replay + with("rest_counts"));
}

TEST_F(Quarry, ItemInvariantsAreNeverOffInSilence) {
  const std::string fuzz = "cairn fuzz --seed 1 --runs 2 --require ";
  write_pack("pack", cave_pack());
  EXPECT_THAT(exits(0, fuzz + "invariants" + with("cave_pack")),
              HasSubstr("own_boost: a drop has no `boost` field"));
  exits(2, fuzz + "own_boost" + with("cave_pack"));
  EXPECT_THAT(exits(2, fuzz + "invariants" + with("cave_pack,foreign_kind")),
              HasSubstr(R"(through "melt" events)"));
  must("rm pack/world.json; cairn record --seed 1 --script script -o ore.cairn" +
       with("cave_pack"));
  EXPECT_THAT(exits(0, "cairn odds --observed ore.cairn"), HasSubstr("skipped   own_boost"));
  exits(2, "cairn odds --observed ore.cairn --require own_boost");
  must("sed -i 's/\"slot\"/\"slto\"/' pack/items.json");
  EXPECT_THAT(exits(2, fuzz + "invariants" + with("cave_pack")), HasSubstr("cannot read the pack"));
}

TEST_F(Quarry, WhatWasNeverAtRiskIsNamed) {
  exits(2, "cairn fuzz --seed 1 --runs 2 --require situations" + with(""));
  EXPECT_THAT(exits(2, "cairn fuzz --seed 1 --runs 4 --require loot" + with("misspelt")),
              HasSubstr(R"(no "dorp" event came)"));
  must("cairn record --seed 1 --script script -o misspelt" + with("misspelt"));
  exits(2, "cairn replay misspelt --require loot" + with("misspelt"));
}

TEST_F(Quarry, ParityTellsWhatItDidNotCompare) {
  const auto parity = [&](int code, const char* fields, const char* flags) {
    write("view.jsonl", fmt::format(R"({{"cairn_view":1,"player":1,"fields":{}}}
{{"tick":1,"bag":[{{"def_id":"gem","name":"Gem"}}]}})",
                                    fields));
    return exits(code, std::string("cairn parity log view.jsonl ") + flags + with(""));
  };
  EXPECT_THAT(parity(2, R"(["nmae"])", ""), HasSubstr(R"(did you mean "name")"));
  parity(2, R"(["name","affixes.value"])", "");
  EXPECT_THAT(parity(0, R"(["name"])", ""), HasSubstr("skipped   same_run"));
  parity(2, R"(["name"])", "--require same_run");
}

TEST_F(Quarry, LinkedFoldersOfACorpusAreFollowedOnce) {
  must(
      "mkdir corpus far && cp log corpus/a.cairn && cp log far/b.cairn && ln -s ../far corpus/link "
      "&& ln -s ../corpus far/back");
  EXPECT_THAT(exits(0, "cairn replay corpus" + with("")), HasSubstr("2 logs"));
  exits(2, "ln -s nowhere corpus/gone; cairn replay corpus" + with(""));
}

TEST_F(Quarry, IntegersPast64BitsAreExact) {
  EXPECT_THAT(exits(1, "cairn replay log" + with("serial")),
              HasSubstr("1180591620717411303424 != 1180591620717411303425"));
}

TEST_F(Quarry, ABadLineOfOursIsAnErrorWhateverTheOrderOfItsKeys) {
  EXPECT_EQ(
      run(R"(cairn export log | sed '3s/.*/{"depth":2,"do":"dig","player":1,"tick":}/' | cairn import - --out runs --json)")
          .json()["errors"],
      1);
}

TEST_F(Quarry, CrashesOfDifferentCausesAreDifferentFindings) {
  const Value report =
      run("cairn fuzz --seed 1 --runs 200 --shrink-time 0 --json" + with("two_crashes")).json();
  ASSERT_EQ(report["failures"].list().size(), 2) << report;
  EXPECT_NE(report["failures"].list()[0]["cause"], report["failures"].list()[1]["cause"]);
}

TEST_F(Quarry, ASlowStartIsNoHangAndADeathIsNoHang) {
  exits(0, "cairn replay log --timeout 1" + with("slow_start"));
  EXPECT_EQ(first_result("cairn replay log --timeout 20" + with("orphan"))["verdict"], "crashed");
}

using FalsePasses = CommandTest;

TEST_F(FalsePasses, CheckRefusesAPackThatIsSurelyAMistake) {
  write_pack("pack", mine_pack());
  EXPECT_THAT(exits(1, "mv pack/shop.txt pack/shop.txt.txt; cairn check --game mine --data pack"),
              HasSubstr("meant to be shop.txt"));
  EXPECT_THAT(exits(1,
                    "mv pack/shop.txt.txt pack/shop.txt; : > pack/loot.txt; cairn check --game "
                    "mine --data pack"),
              HasSubstr("no rows"));
  exits(0, "cairn record --game mine --data pack --seed 1 -o log && cairn replay log");
}

TEST_F(FalsePasses, ALinkedGamesCheckerAndBotsHaveAWatchdog) {
  record_pit();
  EXPECT_EQ(first_result(
                "FAULT=checker_hangs timeout 60 faulty replay pit.cairn --timeout 0.5")["verdict"],
            "hung");
  EXPECT_THAT(exits(1, "FAULT=bot_hangs timeout 60 faulty record --seed 1 --timeout 0.5 -o new"),
              HasSubstr("hung"));
}

// As `timeout` and CI runners do it: to the process, and then to its group.
class Signalled : public CommandTest {
 protected:
  Outcome terminate(const std::string& command) const {
    Background job(
        *this, "setsid sh -c 'echo $$ > pid; exec env FAULT=stall " + command + " --timeout 500'");
    await([&] { return has("stalled"); });
    run("kill -TERM $(cat pid); kill -TERM -- -$(cat pid)");
    return job.wait();
  }
};

TEST_F(Signalled, ACampaignSaysThatItWasCutShortAndBlamesNoSim) {
  const Outcome outcome = terminate("faulty fuzz --seed 1 --runs 100000 --json --junit out.xml");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_EQ(outcome.json()["interrupted"], true);
  EXPECT_THAT(outcome.json()["failures"].list(), IsEmpty());
  EXPECT_THAT(read("out.xml"), HasSubstr(R"(<error message="a signal cut the campaign short">)"));
}

TEST_F(Signalled, ShrinkKeepsItsBestSoFar) {
  record_pit();
  const Outcome outcome = terminate(
      "faulty shrink pit.cairn --where event=drop --where instance_id=3 --time 500 -o small "
      "--json");
  EXPECT_EQ(outcome.code, 0);
  EXPECT_EQ(outcome.json()["cut_short"], true);
  exits(0, "faulty replay small");
}

TEST_F(FalsePasses, ACampaignEndsInTheMiddleOfABatchWhenItsTimeIsUp) {
  // Each run takes a second or more to start.
  const Value report = run("FAULT=slow_start faulty fuzz --seed 1 --time 2 --jobs 1 --json").json();
  EXPECT_LT(report["runs"].integer(), 16);
}

class OwnLimits : public CommandTest {};

TEST_F(OwnLimits, AreNotBlamedOnTheSim) {
  must(
      R"(seq 0 10000 | sed 's/.*/{"tick":&,"player":1,"do":"slay","table":"golem"}/' > script && cairn record --game mine --seed 1 --script script -o log)");
  const Outcome outcome = run("ulimit -v 300000; cairn view log -o page");
  EXPECT_NE(outcome.code, 1) << outcome.err;
  write("script", fmt::format(R"({{"tick":0,"player":1,"do":"join","loadout":[{}{{}}]}})",
                              join(std::vector<std::string>(5'000'000, "{},"), "")));
  EXPECT_THAT(exits(2, "cairn record --seed 1 --script script -o big"),
              AllOf(HasSubstr("script: line 1"), HasSubstr("limit")));
}

}  // namespace

}  // namespace cairn::test
