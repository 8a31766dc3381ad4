#include <csignal>

#include "tests/testing.hpp"

namespace cairn::test {
namespace {

using Exec = CommandTest;

TEST_F(Exec, CairnSimGivesTheSameVerdictsAndEvents) {
  const std::string replay =
      "cairn replay --require state,invariants --json " + source_path("replays");
  EXPECT_EQ(must(replay + " --exec cairn-sim").json()["results"], must(replay).json()["results"]);
  must(
      "cairn record --seed 3 --bots 3 --ticks 400 -o a && cairn record --seed 3 --bots 3 --ticks "
      "400 --exec cairn-sim -o b");
  EXPECT_EQ(must("cairn events b --exec cairn-sim").json_lines(),
            must("cairn events a").json_lines());
  exits(0,
        "cairn replay b --exec cairn-sim --deep && cairn view b --exec cairn-sim -o page && cairn "
        "fuzz --exec cairn-sim --seed 1 --runs 3");
}

TEST_F(Exec, AChildThatDiesHangsOrTalksNonsenseGetsAReportAndIsNotLeftRunning) {
  record_pit();
  const std::string replay =
      "cairn replay pit.cairn --timeout 1 --exec 'echo $$ >> pids; sleep 500 >/dev/null & echo $! "
      ">> pids; ";
  EXPECT_THAT(exits(1, replay + "FAULT=crash faulty child'"),
              AllOf(HasSubstr("crashed at tick 20"), HasSubstr("the roof comes down")));
  EXPECT_THAT(exits(1, replay + "FAULT=hang faulty child'"), HasSubstr("hung at tick 20"));
  EXPECT_THAT(
      exits(1, replay + "faulty child | sed -u 8s/:/oops/'"),
      AllOf(HasSubstr("crashed at tick 5"), HasSubstr("answered nonsense"), HasSubstr("oops")));
  EXPECT_THAT(exits(1, replay + "faulty child | sed -u 8s/.*/oops/'"),
              AllOf(HasSubstr("hung"), HasSubstr("stderr    oops")));
  EXPECT_THAT(exits(2, replay + "no-such-program'"), HasSubstr("not found"));
  EXPECT_EQ(run("for pid in $(cat pids); do kill -0 $pid 2>/dev/null && echo $pid; done").out, "");
}

TEST_F(Exec, ChecksThatAChildCannotServeAreReportedAsSkipped) {
  record_pit();
  const std::string replay =
      R"(cairn replay pit.cairn --deep --exec 'faulty child | sed -u "1s/\"can\":\[[^]]*\]/\"can\":[]/"')";
  EXPECT_THAT(exits(0, replay),
              AllOf(HasSubstr("skipped   restore"), HasSubstr("skipped   invariants")));
  exits(2, replay + " --require invariants");
  EXPECT_THAT(exits(2, "cairn replay pit.cairn"), HasSubstr("--exec"));
}

class GoExample : public CommandTest {
  void SetUp() override {
    must(fmt::format(R"(cd {} && go build -buildvcs=false -o "$OLDPWD/gloom" .)",
                     source_path("docs/examples/go")));
  }
};

TEST_F(GoExample, ItsCleanVersionPassesWithEveryCommand) {
  exits(0, "cairn fuzz --exec ./gloom --seed 1 --runs 48 --require situations");
  must("cairn record --exec ./gloom --seed 3 --bots 2 -o log");
  for (const char* command :
       {"replay log --deep --require state,invariants,restore", "events log", "inspect log --at 9",
        "inspect log --item 2", "view log -o page",
        "shrink log --where event=pickup -o small --time 600", "replay small"}) {
    exits(0, fmt::format("cairn {} --exec ./gloom", command));
  }
  const Value bring =
      must("cairn events log --exec ./gloom --where event=bring").json_lines().at(0);
  write("view.jsonl",
        fmt::format("{}\n{}\n", to_json(Object{{"cairn_view", 1}, {"player", bring["player"]}}),
                    replaced(to_json(Object{{"tick", bring["tick"]}, {"bag", bring["items"]}}),
                             R"("instance_id":1)", R"("instance_id":"any-uuid")")));
  exits(0, "cairn parity log view.jsonl --exec ./gloom");
  EXPECT_LT(std::stoi(must("wc -l < " + source_path("docs/examples/go/adapter.go")).out), 200);
}

TEST_F(GoExample, ItsFirstThreeBugsAreFoundAndShrunk) {
  for (const auto& [bug, property] : {std::pair("map-order", "same_"),
                                      {"corpse", "source_drops_once"},
                                      {"swap-heal", "no_free_healing"}}) {
    const Value failure = run(fmt::format("cairn fuzz --exec './gloom -bug {}' --seed 1 --runs 500 "
                                          "--first --shrink-time 600 --json",
                                          bug))
                              .json()["failures"]
                              .list()
                              .at(0);
    EXPECT_THAT(failure["property"].text(), HasSubstr(property));
    EXPECT_LT(failure["actions"].integer(), failure["unshrunk_actions"].integer());
  }
}

TEST_F(GoExample, ItsMissingBoostShowsInTheObservedOdds) {
  must(
      "mkdir good bad; for i in $(seq 20); do cairn record --exec ./gloom --seed $i -o "
      "good/$i.cairn; cairn record --exec './gloom -bug no-boost' --seed $i -o bad/$i.cairn; done");
  exits(0, "cairn odds --observed good");
  EXPECT_THAT(exits(1, "cairn odds --observed bad"), HasSubstr("ogre (ogre): gear that is common"));
}

TEST_F(GoExample, AServersOwnLinesWithRandomIdsAndFloatsReplay) {
  write("output", R"({"cairn":1,"game":"gloom","seed":"1"}
{"tick":0,"player":1,"do":"join","loadout":[{"def_id":"x","slot":"head"}]}
{"tick":0,"event":"bring","player":1,"items":[{"instance_id":"7d1f","def_id":"x"}]}
{"tick":1,"player":1,"do":"move","dx":0.30000000000000004,"dy":-0}
{"tick":2,"player":1,"do":"wear","item":"7d1f"}
{"tick":3,"stop":"finished"})");
  must("cairn import output --exec ./gloom -o log && cairn replay log --exec ./gloom");
  EXPECT_THAT(must("cairn export log").out,
              AllOf(HasSubstr(R"("dx":0.30000000000000004,"dy":-0.0)"),
                    HasSubstr(R"("do":"wear","item":1)")));
  EXPECT_THAT(must("cairn events log --exec ./gloom --where event=reject").json_lines(), IsEmpty());
}

using CppExample = CommandTest;

TEST_F(CppExample, BuildsAgainstTheInstalledPackageAndGetsTheWholeCommandLine) {
  must(fmt::format(
      R"sh(cmake --install "$(dirname "$(command -v cairn)")" --prefix prefix && cmake -S {} -B well -G Ninja -DCMAKE_PREFIX_PATH="$PWD/prefix" &&
                   cmake --build well && ctest --test-dir well --no-tests=error)sh",
      source_path("docs/examples/cpp")));
  exits(0, "well/well fuzz --seed 1 --runs 200 --require situations");
  EXPECT_THAT(exits(0, "well/well --version"), HasSubstr("games: well"));
}

using ImportStream = CommandTest;

TEST_F(ImportStream, StoresEachRunAndABadLineCostsOnlyItsOwn) {
  must("for i in 1 2 3; do cairn record --seed $i --ticks 300 -o $i; done");
  const Outcome outcome = run(
      R"((echo 'INFO starting'; cairn export 1; echo '{"level":"warn","tick":4}'; cairn export 2 | sed '60s/.*/{"tick":oops/'; cairn export 3) | cairn import - --out runs --json)");
  EXPECT_EQ(outcome.code, 2);
  EXPECT_EQ(outcome.json()["errors"], 1);
  EXPECT_GE(outcome.json()["skipped_lines"].integer(), 2);
  exits(
      0,
      "cairn diff 1 runs/000001-1.cairn && cairn diff 3 runs/000003-3.cairn && cairn replay runs");
  EXPECT_EQ(must("cairn inspect runs/000002-2.cairn --json").json()["stop"], "salvaged");
}

TEST_F(ImportStream, RunsThatShareAnOutputAreKeptApartAndNumbersGoOn) {
  must(
      R"(for i in 1 2; do cairn record --seed $i --ticks 300 -o $i && cairn export $i | sed "s/^{/{\"cairn_run\":\"r$i\",/" > $i.jsonl; done)");
  must("paste -d '\\n' 1.jsonl 2.jsonl | cairn import - --out runs");
  exits(0, "cairn diff 1 runs/000001-1.cairn && cairn diff 2 runs/000002-2.cairn");
  exits(2,
        R"(sed '9s/"tick"/tick/' 1.jsonl | paste -d '\n' 2.jsonl - | cairn import - --out runs)");
  exits(0, "cairn diff 2 runs/000003-2.cairn");
  EXPECT_EQ(must("cairn inspect runs/000004-1.cairn --json").json()["stop"], "salvaged");
}

TEST_F(ImportStream, OutputThatEndsAnywhereGivesALogThatReplays) {
  must("cairn record --seed 1 --bots 4 --ticks 40 -o log && cairn export log -o text");
  exits(0,
        "for lines in $(seq 2 24); do head -$lines text | cairn import - --out runs || exit; done; "
        "cairn replay runs");
}

TEST_F(ImportStream, WhatHasComeIsOnDiskBeforeTheRunEnds) {
  must(
      "cairn record --seed 1 --ticks 300 -o whole && cairn export whole | head -n -3 > text && "
      "mkfifo pipe");
  Background import(*this, "cairn import pipe --out runs");
  const Background server(*this, "sh -c 'exec > pipe; cat text; exec sleep 500'");
  const Value last_tick = must("tail -n 1 text").json()["tick"];
  await([&] {
    return run("cairn inspect runs/000001-1.cairn --json | jq -j .ticks").out ==
           std::to_string(last_tick.integer() + 1);
  });
  import.signal(SIGKILL);
  import.wait();
  exits(3, "cairn replay runs");
}

}  // namespace
}  // namespace cairn::test
