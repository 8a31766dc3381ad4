#include "games/kits.hpp"
#include "sim/core/difference.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

using LootCommands = CommandTest;

class Conformance : public CommandTest {
  void SetUp() override {
    if (conformance_folder().empty()) GTEST_SKIP() << "CAIRN_CONFORMANCE_DIR is not set";
  }
};

TEST_F(Conformance, RollGivesEveryVectorOfBothDialects) {
  for (const char* dialect : {"go", "design"}) {
    const List vectors =
        must(fmt::format("cat {}/vectors/{}.jsonl", conformance_folder(), dialect)).json_lines();
    ASSERT_THAT(vectors, Not(IsEmpty()));
    for (const Value& vector : vectors) {
      const std::string command = fmt::format(
          "cairn roll {} --json --data {}/data/{} --dialect {} --seed {} --level {} --boost {} "
          "--times {}",
          join(from_value<std::vector<std::string>>(vector["tables"], "tables"), " "),
          conformance_folder(), vector["pack"].text(), dialect, vector["seed"].text(),
          vector["level"].integer(), vector["boost"].integer(), vector["times"].integer());
      const Value rolled = must(command).json();
      List drops;
      for (const Value& drop : rolled["drops"].list()) drops.push_back(drop["items"]);
      std::vector<Difference> found = differences(vector["drops"], drops, {.most = SIZE_MAX});
      // The vectors leave out some fields of an item.
      std::erase_if(found,
                    [](const Difference& each) { return !each.left && !each.path.ends_with(']'); });
      EXPECT_THAT(to_text(found), IsEmpty()) << command;
    }
  }
}

TEST_F(Conformance, TheGoServersOddsAreTheKnownFractions) {
  const auto fraction = [&](const char* table, int level, const char* item) {
    return must(fmt::format("cairn odds {} --level {} --data {}/data/go-server --json | jq -j "
                            "'.items[] | select(.def_id == \"{}\").fraction'",
                            table, level, conformance_folder(), item))
        .out;
  };
  EXPECT_EQ(fraction("cave1_grunt", 5, "lantern_of_the_deep"), "1/1010");
  EXPECT_EQ(fraction("cave1_elite", 5, "lantern_of_the_deep"), "403/40804");
  EXPECT_EQ(fraction("cave1_chest", 5, "lantern_of_the_deep"), "203213/16484816");
  EXPECT_EQ(fraction("cave1_chest", 1, "war_axe"), "0");
}

TEST_F(Conformance, TheRollerFitsTheExactOddsInEveryCorner) {
  for (int table = 0; table < 5; ++table) {
    for (const char* dialect : {"go", "design"}) {
      exits(0, fmt::format("cairn odds table{} --data {}/data/corners --dialect {} --level 7 "
                           "--boost 40 --verify 30000 --seed 1",
                           table, conformance_folder(), dialect));
    }
  }
}

TEST_F(LootCommands, TheMinesKnownRolls) {
  const std::string roll =
      "cairn roll --game mine goblin goblin goblin golem goblin goblin --seed 6";
  EXPECT_EQ(must(roll + " --json | jq -c '[.drops[] | [.items[] | .def_id, .quantity]]'").out,
            R"([[],["potion_heal",1],["spear",1],["ore",2],["potion_mana",1],["potion_heal",1]])"
            "\n");
  EXPECT_THAT(exits(0, roll + " --explain"), HasSubstr("56 ≥ 40 → 16 < 30: potion_heal"));
  const Value summary =
      must("cairn roll --game mine goblin --seed 2026 --times 1000 --summary --json")
          .json()["summary"];
  EXPECT_EQ(summary["nothing"], 396);
  EXPECT_EQ(summary["items"],
            json(R"({"potion_heal":300,"potion_mana":117,"spear":91,"leather":96})"));
  EXPECT_THAT(exits(0, "cairn roll --game mine golem --seed 1 --set lang=de"), HasSubstr("Erz"));
  EXPECT_THAT(exits(2, "cairn roll --game mine golem --seed 4294967296"), HasSubstr("32 bits"));
  EXPECT_THAT(exits(2, "cairn serve --game mine -o log"), HasSubstr("cannot be hosted"));
}

TEST_F(LootCommands, TheMinesKnownShopping) {
  std::string script;
  for (const std::string_view turn : split(
           "potion_heal potion_heal chain leather war_axe 2 potion_mana antidote leather 1", ' ')) {
    const Object action = turn.size() == 1
                              ? json(fmt::format(R"({{"do":"sell","slot":{}}})", turn)).members()
                              : json(fmt::format(R"({{"do":"buy","item":"{}"}})", turn)).members();
    Value line = Object{{"tick", std::count(script.begin(), script.end(), '\n')}, {"player", 1}};
    line.set_all(action);
    script += to_json(line) + '\n';
  }
  write("script", script);
  must("cairn record --game mine --seed 1 --set slots=3 --script script -o log");
  EXPECT_EQ(must("cairn events log | jq -r '.gold // .reason' | xargs").out,
            "85 70 not_enough_gold 40 not_enough_gold 55 40 30 no_room 37\n");
}

TEST_F(LootCommands, ExplainTellsWhichRowsWereLeftOut) {
  EXPECT_THAT(exits(0, "cairn roll cave1_boss --seed 1 --times 30 --explain"),
              AllOf(HasSubstr("left out (its min_level is above the level): deep_crystal"),
                    HasSubstr("(this unique has already dropped): lantern_of_the_deep")));
}

TEST_F(LootCommands, LuckChangesTheOddsAndTheRollerAgrees) {
  EXPECT_THAT(exits(0, "cairn odds --game mine goblin --set luck=20 --verify 50000 --seed 1"),
              AllOf(HasSubstr("37.5%"), HasSubstr("false-alarm")));
}

TEST_F(LootCommands, BaselineShowsAnEditEvenBehindALevelGate) {
  Files pack = cave_pack();
  write_pack("old", pack);
  EXPECT_THAT(exits(0, "cairn odds --baseline old"), HasSubstr("No odds differ"));
  pack["tables.json"] = replaced(pack["tables.json"], R"(12, "item": "obsidian_blade")",
                                 R"(24, "item": "obsidian_blade")");
  write_pack("new", pack);
  EXPECT_THAT(
      exits(0, "cairn odds --baseline old --data new --markdown"),
      AllOf(HasSubstr("| cave2_hoard | obsidian_blade | 7 |"), Not(HasSubstr("cave1_chest"))));
}

TEST_F(LootCommands, SeedsFindsWhatRollShowsWithAnyNumberOfJobs) {
  const std::string search =
      "cairn seeds cave1_chest --level 5 --where rarity=epic --where def_id=war_axe --from 5 "
      "--count 30000 --json";
  const Value found = must(search + " --jobs 1").json();
  EXPECT_EQ(found, must(search + " --jobs 3").json());
  ASSERT_THAT(found["seeds"].list(), Not(IsEmpty()));
  EXPECT_THAT(
      exits(0, "cairn roll cave1_chest --level 5 --seed " + found["seeds"].list().back().text()),
      testing::ContainsRegex("War Axe.* \\(epic"));
  exits(2, "cairn seeds cave1_chest --where rarity=epic --from -1 --count 2");
}

TEST_F(LootCommands, APackAsPeopleSaveItRollsTheSame) {
  Files pack = cave_pack();
  pack["items.json"] = "\xEF\xBB\xBF// Gear\r\n" +
                       replaced(pack["items.json"], "[12, 16]", "[12.0, 16] /* tuned */");
  write_pack("мой pack", pack);
  const std::string roll = "cairn roll cave1_chest --seed 3 --times 40 --json";
  EXPECT_EQ(must("LC_ALL=C " + roll + " --data 'мой pack'").json()["drops"],
            must(roll).json()["drops"]);
}

TEST_F(LootCommands, ABadPackIsAFindingForCheckAndAnErrorElsewhere) {
  Files pack = cave_pack();
  pack["tables.json"] = replaced(pack["tables.json"], "iron_ore", "iron_oar");
  write_pack("pack", pack);
  EXPECT_THAT(exits(1, "cairn check --data pack"),
              HasSubstr("pack/tables.json: [0].entries[3].item (cave1_grunt)"));
  exits(2, "cairn record --data pack -o log");
  EXPECT_FALSE(has("log"));
  exits(2, "cairn check --data missing");
}

}  // namespace
}  // namespace cairn::test
