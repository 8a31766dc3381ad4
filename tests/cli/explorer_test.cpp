#include "tests/testing.hpp"

namespace cairn::test {

namespace {

class Explorer : public CommandTest {
 protected:
  static std::string fuzz_tower(std::string_view fault, std::string_view flags, int seed = 1) {
    return fmt::format("FAULT={} faulty fuzz --game tower --seed {} --shrink-time 600 --json {}",
                       fault, seed, flags);
  }

  static std::string faulty_child(std::string_view game, std::string_view fault) {
    return fmt::format("--exec 'FAULT={} /usr/bin/python3 {}'", fault,
                       source_path(fmt::format("tests/faulty/{}.py", game)));
  }
  static std::string meadow(std::string_view fault) { return faulty_child("meadow", fault); }

  static std::string trial(std::string_view game, std::string_view bug) {
    return fmt::format("--exec '/usr/bin/python3 {} --bug {}'",
                       source_path(fmt::format("tests/trials/{}.py", game)), bug);
  }

  void expect_to_shrink(std::string_view game, std::string_view bug, int shortest) {
    const Value small =
        run(fmt::format("cairn shrink {} -o {}.cairn --time 600 --json {}",
                        source_path(fmt::format("tests/trials/long_runs/{}.cairn", bug)), bug,
                        trial(game, bug)))
            .json();
    EXPECT_GT(small["original_actions"].integer(), 500);
    EXPECT_LE(small["actions"].integer(), 2 * shortest + 2) << bug;
  }

  // Random play finds the strategies somewhere to begin, and may be lucky itself.
  void expect_to_find(std::string_view game, std::string_view fault, const char* strategy,
                      std::string_view others = "", int runs = 300) {
    const std::string fuzz =
        fmt::format("cairn fuzz --runs {} --first --shrink-time 0 --json --strategies {}{} ", runs,
                    strategy, others);
    List finders;
    for (const int seed : {1, 2, 3}) {
      const Value found = run(fmt::format("{} --seed {} {}", fuzz, seed, faulty_child(game, fault)))
                              .json()["failures"];
      ASSERT_EQ(found.list().size(), 1) << fault << seed;
      finders.push_back(found.list()[0]["strategy"]);
    }
    EXPECT_THAT(finders, testing::Contains(Value(strategy))) << fault;
    exits(0, fuzz + "--seed 1 " + faulty_child(game, ""));
  }

  Value finding(std::string_view fault, std::string_view flags = "") const {
    return run(fuzz_tower(fault, fmt::format("--runs 40000 --first {}", flags)))
        .json()["failures"]
        .list()
        .at(0);
  }
};

TEST_F(Explorer, FindsWhatHidesBehindEachKindOfHurdleAndUniformActionsDoNot) {
  for (const auto& [fault, shortest] : {std::pair("far", 26),
                                        {"race", 15},
                                        {"exact", 1},
                                        {"repeat", 200},
                                        {"timer", 2},
                                        {"world", 1}}) {
    const Value found = finding(fault);
    EXPECT_EQ(found["property"], "goods_conserved") << fault;
    EXPECT_LE(found["actions"].integer(), 2 * shortest + 2) << fault;
    EXPECT_EQ(found["cut_short"], false);
    exits(1, fmt::format("FAULT={} faulty replay {}", fault, found["log"].text()));
  }
  for (const char* fault : {"far", "exact", "repeat"})
    exits(0, fuzz_tower(fault, "--runs 200 --generator uniform"));
}

TEST_F(Explorer, CrossesAnOpenMapFightsFillsABagAndFindsAPriceThatPays) {
  for (const auto& [fault, property] : {std::pair("far_kill", "goods_conserved"),
                                        {"full_bag", "goods_conserved"},
                                        {"bulk", "no_gain_loop"}}) {
    const Value found =
        run(fmt::format("cairn fuzz --seed 1 --runs 2000 --first --shrink-time 0 --json {}",
                        meadow(fault)))
            .json()["failures"];
    ASSERT_EQ(found.list().size(), 1) << fault;
    EXPECT_EQ(found.list()[0]["property"], property);
  }
}

TEST_F(Explorer, GetsAtEachChestWhateverTheControls) {
  for (const char* setting :
       {"CONTROLS=stick", "CONTROLS=polar", "CONTROLS=stick_3d", "CONTROLS=buttons",
        "CONTROLS=keys", "CONTROLS=payload", "CONTROLS=report", "CONTROLS=report_3d",
        "OPENING=by_number", "OPENING=by_point", "OPENING=by_tile", "OPENING=by_spell",
        "OPENING=by_shots"}) {
    const std::string fuzz = fmt::format(
        "{} cairn fuzz --seed 1 --runs 100 --first --shrink-time 0 --no-coverage "
        "--strategies gather ",
        setting);
    EXPECT_THAT(exits(1, fuzz + faulty_child("steppe", "")), HasSubstr("1 gold came from nowhere"));
  }
}

TEST_F(Explorer, KillsEachEnemyAndEmptiesEachChestOfAWalledCavern) {
  exits(0, fmt::format("cairn fuzz --seed 2 --runs 1200 --no-coverage --strategies=-determinism "
                       "--require situations --exec '/usr/bin/python3 {}'",
                       source_path("tests/trials/cavern.py")));
}

TEST_F(Explorer, MakesRoomGathersOnTwoFloorsForgesAKeyAndRacesForWhatItOpens) {
  for (const int seed : {1, 2, 3}) {
    const std::string fuzz = fmt::format(
        "cairn fuzz --seed {} --runs 250 --first --shrink-time 0 --no-coverage --json ", seed);
    const Value found = run(fuzz + faulty_child("manor", "race")).json()["failures"];
    ASSERT_EQ(found.list().size(), 1) << seed;
    EXPECT_EQ(found.list()[0]["property"], "source_drops_once");
    exits(0, fuzz + faulty_child("manor", ""));
  }
}

TEST_F(Explorer, NamesFarBlocksTriesAllAtALimitAndCarriesWhatStandsOut) {
  for (const auto& [fault, flags, property] :
       {std::tuple("block", "--runs 20 --strategies random", "goods_conserved"),
        {"inbox", "--runs 200 --strategies repeat", "goods_conserved"},
        {"shine", "--runs 200 --strategies extend,repeat,carry", "rolls_never_change"}}) {
    const std::string fuzz =
        fmt::format("cairn fuzz --seed 1 --first --shrink-time 0 --json {} ", flags);
    const Value found = run(fuzz + faulty_child("masonry", fault)).json()["failures"];
    ASSERT_EQ(found.list().size(), 1) << fault;
    EXPECT_EQ(found.list()[0]["property"], property);
    exits(0, fuzz + faulty_child("masonry", ""));
  }
}

TEST_F(Explorer, FillsABagAllButOnePlaceAndFindsARecipe) {
  expect_to_find("brewery", "spill", "fill", ",expand,trim", 600);
  expect_to_find("brewery", "dregs", "mix", ",expand,trim", 600);
  EXPECT_THAT(exits(0, "cairn fuzz --seed 1 --runs 100 " + faulty_child("brewery", "")),
              HasSubstr("no goods  1: visit\n"));
}

TEST_F(Explorer, KeepsARepeatGoingPreparesARivalAndPursuesWhatIsAlwaysRejected) {
  expect_to_find("colliery", "worn", "repeat");
  expect_to_find("colliery", "pawned", "contend", ",extend,trim");
  expect_to_find("colliery", "vault", "pursue");
}

TEST_F(Explorer, DoublesAnActionPassesGoodsOnRacesForWhatATimerMakesAndClimbsALadder) {
  expect_to_find("tourney", "prize", "twin", ",pursue,trim");
  expect_to_find("tourney", "gilt", "partner", ",expand,trim");
  expect_to_find("tourney", "banner", "race", ",expand,wait,trim");
  expect_to_find("tourney", "champion", "pursue");
}

TEST_F(Explorer, GoesWhereEachVerbIsAcceptedTimeAfterTime) {
  for (const int seed : {1, 2, 3})
    exits(1, fmt::format(
                 "cairn fuzz --seed {} --runs 60 --first --shrink-time 0 --strategies random {}",
                 seed, faulty_child("outpost", "medal")));
}

TEST_F(Explorer, LetsARivalLookFirstAndPutsAnActionOffUntilATimer) {
  expect_to_find("outpost", "stale", "contend", ",extend,trim");
  expect_to_find("outpost", "late", "delay", ",extend,trim");
}

TEST_F(Explorer, TakesAwayWhatATimerWillTakeAndFillsWhatATimerOrADealWillGiveTo) {
  expect_to_find("smokehouse", "gone", "drain", ",extend");
  expect_to_find("smokehouse", "brim", "fill");
  expect_to_find("smokehouse", "crammed", "fill", ",expand,trim");
}

TEST_F(Explorer, TriesTwoNumbersWhoseProductWrapsRound) {
  expect_to_find("smokehouse", "wrap", "values", ",expand");
}

TEST_F(Explorer, LeavesThingsPendingUntilALateTick) {
  const Value found = run("cairn fuzz --seed 1 --runs 1000 --first --shrink-time 0 --json " +
                          faulty_child("manor", "frost"))
                          .json()["failures"];
  ASSERT_EQ(found.list().size(), 1);
  EXPECT_EQ(found.list()[0]["property"], "goods_conserved");
  EXPECT_THAT(found.list()[0]["detail"].text(), HasSubstr("bean"));
}

TEST_F(Explorer, ALongRunShrinksToTheFirstThingsOfTheKindsThatItsEndNames) {
  std::string script;
  for (int tick = 0; tick < 200; tick += 2)
    script += fmt::format(
        R"({{"tick":{},"player":1,"do":"pick"}}{}{{"tick":{},"player":1,"do":"toss","item":{}}}{})",
        tick, '\n', tick + 1, tick / 2 + 1, '\n');
  write("long.jsonl", script + R"({"tick":200,"player":1,"do":"pick"}
{"tick":201,"player":1,"do":"pick"}
{"tick":202,"player":1,"do":"tie","item":101,"to":102}
{"tick":203,"player":1,"do":"tie","item":102,"to":101}
)");
  must("cairn record --seed 5 --script long.jsonl -o long.cairn " + meadow("knot"));
  run("cairn shrink long.cairn -o short.cairn --time 600 " + meadow("knot"));
  EXPECT_EQ(must("cairn export short.cairn | grep -c '\"do\"'").out, "4\n");
  EXPECT_THAT(must("cairn export short.cairn").out, HasSubstr(R"("seed":"5")"));
}

TEST_F(Explorer, ALoopOfManySmallSalesShrinksToOneLargeSaleInEachRound) {
  std::vector<std::string> deeds{R"("do":"walk","to":"lane")", R"("do":"walk","to":"village")"};
  for (int round = 0; round < 2; ++round) {
    deeds.emplace_back(R"("do":"buy","order":{"ware":"turnip seed","count":12})");
    deeds.insert(deeds.end(), 12, R"("do":"sell","kind":"turnip seed","count":1)");
  }
  std::string script;
  for (int tick = 0; const std::string& deed : deeds)
    script += fmt::format("{{\"tick\":{},\"player\":1,{}}}\n", tick++, deed);
  write("long.jsonl", script);
  const std::string game = fmt::format("--exec '/usr/bin/python3 {} --bug dozen'",
                                       source_path("tests/trials/homestead.py"));
  must("cairn record --seed 1 --script long.jsonl -o long.cairn " + game);
  EXPECT_EQ(
      run("cairn shrink long.cairn -o short.cairn --time 600 --json " + game).json()["actions"], 6);
}

TEST_F(Explorer, ARowOfWithdrawalsShrinksToAllThatThereIsAndOneMore) {
  std::string script = R"({"tick":0,"player":1,"do":"open","window":"bank"})";
  for (int tick = 1; tick <= 251; ++tick)
    script += fmt::format(R"({}{{"tick":{},"player":1,"do":"withdraw","item":41,"count":1}})", '\n',
                          tick);
  write("long.jsonl", script);
  const std::string game = fmt::format("--exec '/usr/bin/python3 {} --bug placeholder'",
                                       source_path("tests/trials/guildhall.py"));
  must("cairn record --seed 1 --script long.jsonl -o long.cairn " + game);
  EXPECT_EQ(
      run("cairn shrink long.cairn -o short.cairn --time 600 --json " + game).json()["actions"], 3);
}

TEST_F(Explorer, AmountsThatMustBeEqualShrinkTogether) {
  write("long.jsonl", R"({"tick":0,"player":1,"do":"borrow","count":5}
{"tick":1,"player":1,"do":"wear"}
{"tick":2,"player":1,"do":"give_back","count":5})");
  const std::string game = faulty_child("sawmill", "worn");
  must("cairn record --seed 1 --script long.jsonl -o long.cairn " + game);
  EXPECT_THAT(run("cairn shrink long.cairn -o short.cairn --time 600 " + game).out,
              HasSubstr("give_back count=1"));
}

TEST_F(Explorer, ARunThatIsSpreadOverMoreTicksStillGetsTheLastPasses) {
  write("long.jsonl", R"({"tick":0,"player":1,"do":"borrow","count":2}
{"tick":0,"player":1,"do":"borrow","count":3}
{"tick":0,"player":1,"do":"wear"}
{"tick":0,"player":1,"do":"give_back","count":5})");
  const std::string game = faulty_child("sawmill", "worn");
  must("cairn record --seed 1 --script long.jsonl -o long.cairn " + game);
  EXPECT_EQ(
      run("cairn shrink long.cairn -o short.cairn --time 600 --json " + game).json()["actions"], 3);
}

TEST_F(Explorer, ALoopWhoseGainMovesItsGoodsToAnotherSlotDoesNotRunDry) {
  write("loop.jsonl", R"({"tick":0,"player":1,"do":"saw"}
{"tick":1,"player":1,"do":"glue","slot":1}
{"tick":2,"player":1,"do":"saw"}
{"tick":3,"player":1,"do":"glue","slot":1})");
  for (const auto& [fault, code] : {std::pair("glue", 1), {"", 0}}) {
    const std::string game = faulty_child("sawmill", fault);
    must("cairn record --seed 1 --script loop.jsonl --force -o loop.cairn " + game);
    exits(code, "cairn replay loop.cairn " + game);
  }
}

// One waits for an enemy to revive, and the other for a death that spills the bag.
TEST_F(Explorer, ALongRunInRealTimeShrinksToItsErrandsAndAFewTurns) {
  expect_to_shrink("cavern", "second_life", 7);
  expect_to_shrink("cavern", "partial_pickup", 4);
}

TEST_F(Explorer, AnAmountThatWasAllOfAPurseStaysSoAsItsRunShrinks) {
  expect_to_shrink("delve", "whole_purse", 32);
}

TEST_F(Explorer, ARepeatThatRunsOutGoesOnWithTheLeastOfSomethingElse) {
  for (int seed = 1; seed <= 6; ++seed)
    exits(1, fmt::format("cairn fuzz --seed {} --runs 120 --first --shrink-time 0 "
                         "--strategies repeat,extend {}",
                         seed, trial("cavern", "pile_pool")));
}

TEST_F(Explorer, GetsAsFarWithoutSnapshotsAndInAnotherProcess) {
  EXPECT_EQ(finding("far,no_save")["property"], "goods_conserved");
  EXPECT_EQ(finding("far", "--exec 'faulty child'")["property"], "goods_conserved");
}

TEST_F(Explorer, ALoadThatGoesWrongIsBlamedAndNotWhatFollowsIt) {
  const Value report = run(fuzz_tower("load_drops_key", "--runs 3000")).json();
  ASSERT_EQ(report["failures"].list().size(), 1);
  EXPECT_EQ(report["failures"].list()[0]["property"], "same_after_restore");
}

TEST_F(Explorer, TellsHowFarItGot) {
  const Value report = must(fuzz_tower("", "--runs 4000")).json();
  EXPECT_EQ(report["runs"], 4'000);
  EXPECT_EQ(report["reach"]["kinds"], json(R"(["coin","crown","key"])"));
  EXPECT_EQ(report["reach"]["progress"]["floor"], 12);
  EXPECT_THAT(exits(0, "faulty fuzz --game tower --seed 1 --runs 100"),
              HasSubstr("never     fly (asleep; no wings; nobody)"));
}

TEST_F(Explorer, FindsTheSameWithAnyJobsAndAnyShards) {
  const Value alone = run(fuzz_tower("far", "--runs 7000 --jobs 1")).timeless_json();
  EXPECT_EQ(alone["failures"].list().size(), 1);
  EXPECT_EQ(run(fuzz_tower("far", "--runs 7000 --jobs 3")).timeless_json(), alone);
  run(fmt::format("for i in 0 1; do {} > $i.json; done",
                  fuzz_tower("far", "--runs 7000 --shard $i/2")));
  EXPECT_EQ(run("cairn merge 0.json 1.json").timeless_json(), alone);
}

TEST_F(Explorer, GoesOnFromWhatItKeptAndFromOtherLogs) {
  must(fuzz_tower("", "--runs 4000 --keep kept"));
  exits(0, "faulty replay kept");
  exits(0, fuzz_tower("far", "--runs 48", 2));
  exits(1, fuzz_tower("far", "--runs 48 --from kept", 2));
  exits(1, fuzz_tower("far", "--runs 48 --keep kept", 2));
  EXPECT_THAT(exits(2, "cairn fuzz --runs 1 --from kept"), HasSubstr("it is a log of \"tower\""));
}

TEST_F(Explorer, NamesAKeptRunThatItCannotReadAndTakesUpTheRest) {
  must(fuzz_tower("", "--runs 4000 --keep kept"));
  exits(0, fuzz_tower("", "--runs 48 --keep kept --require known_runs"));
  for (const char* damage : {"head -c -9 $log", "head -c 40 $log", "cat $log $log", "true"}) {
    must(fmt::format("log=$(ls kept/0* | tail -1); {} > kept/9.cairn", damage));
    EXPECT_THAT(exits(2, fuzz_tower("", "--runs 48 --keep kept --require known_runs")),
                HasSubstr("kept/9.cairn"))
        << damage;
    exits(1, fuzz_tower("far", "--runs 48 --keep kept", 2));
  }
}

TEST_F(Explorer, TicksSetsTheLengthOfARun) {
  exits(0, fuzz_tower("late", "--runs 16"));
  exits(1, fuzz_tower("late", "--runs 16 --ticks 1200"));
}

}  // namespace

}  // namespace cairn::test
