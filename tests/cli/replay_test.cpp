#include "games/kits.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Replay : public CommandTest {
  void SetUp() override { record_pit(); }
};

TEST_F(Replay, ACrashOrAHangIsAVerdictAndTheOtherLogsGoOn) {
  must("faulty record --seed 1 --script pit.jsonl --ticks 10 -o sound.cairn");
  for (const auto& [fault, verdict] :
       {std::pair("crash", "crashed"), {"throw", "crashed"}, {"hang", "hung"}}) {
    const Outcome outcome = run(fmt::format("FAULT={} faulty replay . --timeout 1 --json", fault));
    const List results = outcome.json()["results"].list();
    EXPECT_EQ(outcome.code, 1);
    EXPECT_EQ(results.at(0)["verdict"], verdict);
    EXPECT_EQ(results.at(0)["first_tick"], 20);
    EXPECT_EQ(results.at(1)["verdict"], "match");
  }
  EXPECT_THAT(exits(1, "FAULT=crash faulty replay pit.cairn"),
              AllOf(HasSubstr("player 1 dig depth=7"), HasSubstr("the roof comes down")));
  EXPECT_THAT(exits(1, "FAULT=crash faulty record --seed 1 --script pit.jsonl -o new"),
              HasSubstr("tick 20"));
  EXPECT_EQ(first_result("FAULT=crash faulty replay new")["first_tick"], 20);
}

TEST_F(Replay, SaysWhetherLootOrOnlyStateChanged) {
  EXPECT_THAT(
      exits(1, "FAULT=state faulty replay pit.cairn"),
      AllOf(HasSubstr("tick 20"), HasSubstr("only state changed"), HasSubstr("dust: 3 != 4")));
  EXPECT_THAT(exits(1, "FAULT=loot faulty replay pit.cairn"),
              AllOf(HasSubstr("loot changed"), HasSubstr("item.carats"), HasSubstr("!= 100")));
}

TEST_F(Replay, AFieldAddedToAnEventBreaksNoLog) {
  exits(0, "FAULT=new_field faulty replay pit.cairn --require state");
}

TEST_F(Replay, ANewSchemaSkipsStateUntilItIsUpdated) {
  EXPECT_THAT(exits(0, "FAULT=schema faulty replay pit.cairn"), HasSubstr("skipped   state"));
  exits(2, "FAULT=schema faulty replay pit.cairn --require state");
  exits(0, "FAULT=schema faulty replay pit.cairn --update state");
  exits(0, "FAULT=schema faulty replay pit.cairn --require state");
}

TEST_F(Replay, UpdateAcceptsOnlyWhatItIsAskedTo) {
  const std::string before = read("pit.cairn");
  EXPECT_THAT(exits(1, "FAULT=loot faulty replay pit.cairn --update state"), HasSubstr("refused"));
  EXPECT_THAT(exits(1, "FAULT=reject faulty replay pit.cairn --update loot"),
              HasSubstr("newly rejected"));
  EXPECT_THAT(exits(1, "FAULT=invariant faulty replay pit.cairn --update loot --force"),
              HasSubstr("invariant is broken"));
  exits(1, "FAULT=crash faulty replay pit.cairn --update loot --force");
  exits(1, "touch .frozen; FAULT=loot faulty replay pit.cairn --update loot");
  EXPECT_EQ(read("pit.cairn"), before);
  EXPECT_THAT(exits(0, "rm .frozen; FAULT=loot faulty replay pit.cairn --update loot"),
              HasSubstr("!= 100"));
  exits(0, "FAULT=loot faulty replay pit.cairn --require state");
  exits(0, "FAULT=reject faulty replay pit.cairn --update loot --force");
}

TEST_F(Replay, RunsTheInvariantsUnlessToldNotTo) {
  must("FAULT=invariant faulty record --seed 5 --script pit.jsonl -o broken");
  EXPECT_EQ(first_result("FAULT=invariant faulty replay broken")["verdict"], "violated");
  exits(0, "FAULT=invariant faulty replay broken --no-invariants");
}

TEST_F(Replay, DeepFindsEachKindOfNondeterminism) {
  for (const auto& [fault, property] : {std::pair("static", "same_again"),
                                        {"restore", "same_after_restore"},
                                        {"reject_changes", "same_without_rejects"}}) {
    must(
        fmt::format("export FAULT={}; faulty record --seed 5 --script pit.jsonl --force -o log && "
                    "faulty replay log",
                    fault));
    EXPECT_EQ(first_result(fmt::format("FAULT={} faulty replay log --deep", fault))["property"],
              property);
  }
}

TEST_F(Replay, AgainstAnotherBuildGivesTheFirstTickAndItsFields) {
  exits(0, "faulty replay pit.cairn --against 'faulty child'");
  EXPECT_THAT(exits(1, "faulty replay pit.cairn --against 'FAULT=state faulty child'"),
              AllOf(HasSubstr("tick 20"), HasSubstr("dust: 3 != 2")));
  EXPECT_THAT(exits(1, "faulty replay pit.cairn --against 'FAULT=loot faulty child'"),
              HasSubstr("item.carats: 100"));
}

TEST_F(Replay, OtherDataTellsWhoseLootChanges) {
  must("cairn record --seed 42 --bots 4 --ticks 600 -o run");
  Files pack = cave_pack();
  pack["tables.json"] = to_json(json(pack["tables.json"]));
  pack["items.json"] =
      replaced(pack["items.json"], "[",
               R"([{"id":"spare","name":"Spare","slot":"head","unique":true,"fixed":[]},)");
  write_pack("harmless", pack);
  EXPECT_THAT(exits(0, "cairn replay run --data harmless"),
              AllOf(HasSubstr("spare was added"), Not(HasSubstr("tables.json"))));
  pack["tables.json"] = replaced(pack["tables.json"], R"("weight":22)", R"("weight":90)");
  write_pack("edited", pack);
  EXPECT_THAT(
      exits(1, "cairn replay run --data edited"),
      AllOf(HasSubstr("cave1_chest.entries[0].weight: 22 != 90"), HasSubstr("diverged at tick 0"),
            HasSubstr("reshuffled"), HasSubstr("--baseline")));
}

TEST_F(Replay, HostileNamesStayTextInTheTerminalAndJUnit) {
  Files pack = cave_pack();
  pack["items.json"] = replaced(pack["items.json"], "Rusty Sword",
                                R"(</script><img src=x onerror=alert(1)>\u001b[2J]]>)");
  write_pack("pack", pack);
  must("cairn record --seed 1 --ticks 5 -o run");
  const std::string shown = exits(1, "cairn replay run --data pack --junit out.xml") +
                            exits(0, "cairn roll make:rusty_sword --seed 1 --data pack");
  EXPECT_THAT(shown, AllOf(HasSubstr("\\x1b[2J"), Not(HasSubstr("\033"))));
  EXPECT_THAT(
      exits(
          0,
          R"sh(python3 -c "import xml.etree.ElementTree as x; print(x.parse('out.xml').find('.//failure').text)")sh"),
      HasSubstr("<img src=x onerror=alert(1)>"));
}

}  // namespace
}  // namespace cairn::test
