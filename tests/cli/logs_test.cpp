#include <set>
#include "games/kits.hpp"
#include "sim/core/text.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

using Logs = CommandTest;

TEST_F(Logs, TheCorpusVerifiesWithEveryCheck) {
  const Value report =
      must("cairn replay --require state,invariants --deep --json " + source_path("replays"))
          .json();
  EXPECT_GE(report["results"].list().size(), 10);
}

TEST_F(Logs, ThoseOfFormatOneOpenWholeExportTheSameTextAndKeepTheirLoot) {
  for (const auto& [name, code] :
       {std::pair("cave-sealed", 0), {"cave-torn", 3}, {"mine-sealed", 0}, {"mine-torn", 3}}) {
    const std::string stem = source_path(std::string("tests/frozen/format-1/") + name);
    exits(code, fmt::format("cairn export {}.cairn -o {}.jsonl", stem, name));
    must(fmt::format("zstd -dc {}.jsonl.zst | cmp - {}.jsonl", stem, name));
    exits(code, fmt::format("cairn replay {}.cairn", stem));
  }
}

TEST_F(Logs, FrozenHoldingsOwnIdsViewsAndKeptRunsOpenWhole) {
  must("cp -r " + source_path("tests/frozen/format-1-goods/.") + " .");
  for (const char* stem : {"goods", "own-ids", "kept/000023-7311545303ff3ee0"})
    must(fmt::format("zstd -dq {0}.jsonl.zst && cairn export {0}.cairn | cmp - {0}.jsonl", stem));
  const std::string well = " --exec 'python3 well.py'";
  EXPECT_THAT(exits(0, "cairn replay . --require loot,goods_conserved" + well),
              HasSubstr("3 match"));
  EXPECT_THAT(exits(0, "cairn parity own-ids.cairn view.jsonl" + well), HasSubstr("agrees"));
  EXPECT_THAT(
      exits(0, "cairn inspect own-ids.cairn --item 4c777090-53f7-4d60-9904-db6ac9b73a69" + well),
      HasSubstr("ring"));
  exits(0, "cairn fuzz --from kept --runs 48 --seed 1" + well);
}

TEST_F(Logs, TwoHundredBotRunsVerifyAndHoldAllThatMatters) {
  must(
      "mkdir runs && seq 200 | xargs -P 2 -I @ cairn record --seed @ --bots 3 --ticks 1600 -o "
      "runs/@.cairn");
  EXPECT_THAT(exits(0, "cairn replay runs --require state,invariants"), HasSubstr("200 match"));
  exits(0, "cairn odds --observed runs");
  std::set<std::string> seen;
  for (int seed = 1; seed <= 200 && seen.size() < 5; ++seed) {
    std::set<std::int64_t> death_bags;
    for (const Value& event : must(fmt::format("cairn events runs/{}.cairn", seed)).json_lines()) {
      const std::string& kind = event["event"].text();
      if (kind == "kill" || kind == "death" || kind == "extract") seen.insert(kind);
      if (kind == "death") death_bags.insert(event["pile"].integer());
      if (kind == "pickup" && death_bags.contains(event["pile"].integer()))
        seen.insert("looted death bag");
      if (event["item"]["rarity"].text() == "unique") seen.insert("unique");
    }
  }
  EXPECT_THAT(seen, ElementsAre("death", "extract", "kill", "looted death bag", "unique"));
}

TEST_F(Logs, EdgeSeedsSurviveEveryPath) {
  for (const std::string seed : {"0", "9007199254740993", "18446744073709551615"}) {
    must(
        fmt::format("cairn record --force --seed {} --ticks 50 -o a && cairn export a > a.jsonl && "
                    "cairn import - --force -o b < a.jsonl && "
                    "cairn export b | cmp - a.jsonl && cairn record --script a.jsonl --force -o c "
                    "&& cairn replay a b c && cairn replay b --exec cairn-sim",
                    seed));
    EXPECT_EQ(must("cairn inspect c --json").json()["seed"], seed);
    EXPECT_EQ(must("cairn roll cave1_chest --json --seed " + seed).json()["seed"], seed);
  }
}

TEST_F(Logs, StockToolsReadThem) {
  must("cairn record --seed 42 --ticks 50 -o a");
  EXPECT_THAT(exits(0, fmt::format("zstd -dc a | capnp decode {} Record",
                                   source_path("recorder/log/log.capnp"))),
              AllOf(HasSubstr("seed = 42"), HasSubstr("stopped")));
}

TEST_F(Logs, AChangedDropOrActionDivergesAtItsTick) {
  must("cairn record --seed 42 --bots 2 --ticks 900 -o a");
  const std::string text = must("cairn export a").out;
  write("drop", replaced(text, R"("boost":1)", R"("boost":2)"));
  must("cairn import drop -o b");
  EXPECT_THAT(exits(1, "cairn replay b"),
              AllOf(HasSubstr("diverged at tick 0"), HasSubstr("recorded  drop"),
                    HasSubstr("boost: 2 != 1")));

  const Value pickup = must("cairn events a --where event=pickup").json_lines().at(0);
  write("action", replaced(text, R"("do":"interact","pile":)", R"("do":"interact","pile":99)"));
  must("cairn import action -o c");
  EXPECT_EQ(first_result("cairn replay c")["first_tick"], pickup["tick"]);
  EXPECT_THAT(exits(1, "cairn replay c"),
              AllOf(HasSubstr("interact pile=99"), HasSubstr("no_such_pile")));
  EXPECT_EQ(run("cairn diff a c --json").json()["actions"]["tick"], pickup["tick"]);
  EXPECT_THAT(exits(1, "cairn diff a b"),
              AllOf(HasSubstr("actions: the same"), HasSubstr("boost: 1 != 2")));
  exits(0, "cairn diff a a");
}

TEST_F(Logs, AScriptIsRecordedUpToItsStopLine) {
  write("script", R"({"tick":0,"player":1,"do":"join"}
{"tick":300,"stop":"stopped"})");
  EXPECT_EQ(must("cairn record --seed 1 --script script -o a --json").json()["ticks"], 300);
  EXPECT_EQ(must("cairn record --seed 1 --script script --ticks 7 -o b --json").json()["ticks"], 7);
}

TEST_F(Logs, OutliveTheirPackAndGearKeepsItsValues) {
  write_pack("pack", cave_pack());
  must(
      "cairn record --seed 1 --bots 4 --data pack -o a && sed -i 's/\\[10, 12\\]/[90, 99]/; "
      "s/\\[4, 7\\]/[90, 99]/' pack/items.json && cairn replay a --require state");
  const Value items = must("cairn events a --where event=extract").json_lines().at(0)["items"];
  write("script", to_json(Object{{"tick", 0}, {"player", 1}, {"do", "join"}, {"loadout", items}}));
  must(
      "cairn record --script script --seed 2 --data pack -o b && rm -r pack && cairn replay a b "
      "--require state");
  const List brought =
      must("cairn events b --where event=bring").json_lines().at(0)["items"].list();
  ASSERT_EQ(brought.size(), items.list().size());
  for (std::size_t i = 0; i < brought.size(); ++i) {
    Value expected = items.list()[i];
    expected.set("instance_id", brought[i]["instance_id"]);
    EXPECT_EQ(brought[i], expected);
  }
}

TEST_F(Logs, SeekingByKeyframesEqualsPlayingStraightThere) {
  must(
      "cairn record --seed 42 --bots 4 --ticks 1500 -o a && cairn export a | grep -v keyframe | "
      "cairn import - -o bare");
  for (const int tick : {0, 1'198, 1'199, 1'200, 1'499}) {
    const Value state = must(fmt::format("cairn inspect a --at {} --json", tick)).json()["state"];
    EXPECT_EQ(state["tick"], tick + 1);
    EXPECT_EQ(state, must(fmt::format("cairn inspect bare --at {} --json", tick)).json()["state"]);
  }
  EXPECT_THAT(exits(2, "cairn inspect a --at 1500"), HasSubstr("no tick 1500"));
  must(R"(cairn export a | sed '/keyframe/s/"piles_made":/&1/' | cairn import - -o forged)");
  EXPECT_THAT(exits(2, "cairn inspect forged --at 1300"), HasSubstr("keyframe"));
  EXPECT_THAT(exits(1, "cairn replay forged"), HasSubstr("piles_made"));
}

TEST_F(Logs, AnItemsStoryHasItsDrawsAndItsHolders) {
  must(
      "cairn record --seed 42 --bots 2 --ticks 900 -o a && cairn record --game mine --seed 6 -o m");
  const Value pickup = must("cairn events a --where event=pickup").json_lines().at(0);
  EXPECT_THAT(exits(0, "cairn inspect a --item " + to_text(pickup["item"]["instance_id"])),
              AllOf(HasSubstr("from table cave1_"), HasSubstr(": drew "),
                    HasSubstr("taken by player " + to_text(pickup["player"]))));
  EXPECT_THAT(exits(0, "cairn inspect m --item ore"), HasSubstr("golem: drew"));
  exits(2, "cairn inspect a --item 9999");
}

TEST_F(Logs, ExportAndImportSalvageATornOne) {
  must("cairn record --seed 42 --bots 4 --ticks 1500 -o a && head -c -200 a > torn");
  EXPECT_EQ(first_result("cairn replay torn")["verdict"], "torn");
  exits(3, "cairn export torn -o text");
  must("cairn import text -o b && cairn replay b");
  const Value summary = must("cairn inspect b --json").json();
  EXPECT_EQ(summary["stop"], "salvaged");
  EXPECT_EQ(summary["ticks"], 1'200);
  EXPECT_EQ(summary["complete"], false);
  exits(2, "cairn replay torn missing");
}

TEST_F(Logs, AScriptAsPeopleSaveItGivesTheSameLog) {
  write("clean",
        "{\"cairn\":1,\"game\":\"cave\",\"seed\":\"42\"}\n{\"tick\":0,\"player\":1,\"do\":\"join\"}"
        "\n{\"tick\":2,\"player\":1,\"do\":\"move\",\"dx\":1000}\n");
  write("мой script",
        "\xEF\xBB\xBF{\"seed\":42,\"cairn\":1}\r\n\r\n# "
        "Enter\r\n{\"do\":\"join\",\"player\":1,\"tick\":0}\r\n{\"tick\":2.0,\"player\":1,\"do\":"
        "\"move\",\"dx\":1000.0} // East");
  must(
      "cairn record --script clean -o a && LC_ALL=C cairn record --script 'мой script' -o b && cmp "
      "a b");
  EXPECT_EQ(must("cairn inspect a --json").json()["ticks"], 3);
}

TEST_F(Logs, AFaultInAScriptsHeaderNamesItsLine) {
  for (const auto& [text, cause] :
       {std::pair(R"({"cairn":1,"setup":{"cave":"nope"}})", "unknown cave"),
        {R"({"cairn":1,"game":"chess"})", "chess"},
        {R"({"cairn":1,"rules":99})", "too new"},
        {"{\"cairn\":1}\r{\"tick\":0}\r", "carriage return"}}) {
    write("script", text);
    EXPECT_THAT(exits(2, "cairn record --seed 1 --script script -o out"),
                AllOf(HasSubstr("script: line 1"), HasSubstr(cause)));
  }
}

TEST_F(Logs, ABadScriptNamesItsLineAndLeavesNoFile) {
  for (const auto& [line, cause] :
       {std::pair(R"({"tick":5,"player":1,"do":"mvoe"})", R"(did you mean "move")"),
        {R"({"tick":1,"player":1,"do":"leave"})", "tick order"},
        {R"({"tick":5,"player":1,"do":"move","dx":0.5})", "whole number"},
        {R"({"tick":5,"player":1,"do":"move","xd":1})", "unknown key"},
        {"{", "JSON"}}) {
    write("script", fmt::format("{}\n{}\n{}\n", R"({"cairn":1,"seed":"1"})",
                                R"({"tick":2,"player":1,"do":"join"})", line));
    for (const char* command :
         {"cairn record --script script -o out", "cairn import script -o out"}) {
      EXPECT_THAT(exits(2, command), AllOf(HasSubstr("script: line 3"), HasSubstr(cause)));
      EXPECT_EQ(must("ls -A | grep -v '^.last'").out, "script\n");
    }
  }
}

}  // namespace
}  // namespace cairn::test
