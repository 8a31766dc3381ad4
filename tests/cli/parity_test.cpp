#include "games/kits.hpp"
#include "harness/odds/statistics.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

// A view as another client might write it, of a player who drops a sword in tick 3.
class Parity : public CommandTest {
  void SetUp() override {
    write("script",
          fmt::format(R"({{"tick":1,"player":1,"do":"join","loadout":[{0},{0}]}}
{{"tick":3,"player":1,"do":"discard","item":{1}}})",
                      R"({"def_id":"iron_sword","name":"Sword","base":{"damage":12}})", 2));
    Files pack = cave_pack();
    pack["world.json"] = R"({"caves":[{"id":"bare","levels":1,"time_limit_s":60,"map":["S.X"]}]})";
    write_pack("pack", pack);
    must("cairn record --seed 1 --data pack --script script --ticks 10 -o log");
  }

 protected:
  static std::string sword(int id) {
    return fmt::format(
        R"({{"instance_id":{},"def_id":"iron_sword","name":"Sword","rarity":"common","item_level":1,"base":{{"damage":12.0}},"affixes":[],"quantity":1}})",
        id);
  }

  std::string judge(int code, const std::string& view) const {
    write("view.jsonl", view);
    return exits(code, "cairn parity log view.jsonl");
  }

  const std::string header = "{\"cairn_view\":1,\"player\":1}\n";
  const std::string first =
      fmt::format(R"({{"tick":1,"bag":[{}],"equipment":{{"weapon":{}}},"piles":[]}})"
                  "\n",
                  sword(2), sword(1));
  const std::string second = fmt::format(
      R"({{"tick":3,"bag":[],"equipment":{{"weapon":{}}},"piles":[{{"pile":1,"items":[{}]}}]}})"
      "\n",
      sword(1), sword(2));
  const std::string last = "{\"tick\":9}\n";
};

TEST_F(Parity, ATrueViewAgreesEvenIfItsClientLeftEarlyOrDiedMidLine) {
  EXPECT_THAT(judge(0, header + first + second + last), HasSubstr("9 ticks"));
  judge(0, header + first + "{\"tick\":2}\n");
  judge(0, header + first + second.substr(0, 30));
}

TEST_F(Parity, NamesClientTickItemAndField) {
  EXPECT_THAT(judge(1, header + first + replaced(second, "12.0", "13") + last),
              AllOf(HasSubstr("player 1"), HasSubstr("tick 3"), HasSubstr("#1 Sword"),
                    HasSubstr("equipment.weapon.base.damage: 12 != 13")));
}

TEST_F(Parity, CatchesWhatIsMissingAndWhatShouldNotBeThere) {
  EXPECT_THAT(judge(1, header + first + last), HasSubstr("an update never came"));
  EXPECT_THAT(judge(1, header + replaced(first, R"("piles":[])",
                                         R"("piles":[{"pile":7,"items":[)" + sword(9) + "]}]")),
              AllOf(HasSubstr("should not"), HasSubstr("#9")));
  EXPECT_THAT(judge(1, header), HasSubstr("nothing in it"));
  EXPECT_THAT(judge(1, ""), HasSubstr("nothing in it"));
  judge(1, header + last);
}

TEST_F(Parity, CatchesAViewFromAnotherRun) {
  EXPECT_THAT(judge(1, header + first + second + "{\"tick\":10}\n"), HasSubstr("another run"));
  EXPECT_THAT(judge(1, replaced(header, "\"player\":1", "\"player\":2") + first),
              HasSubstr("another run"));
}

TEST_F(Parity, AClientMayCountTicksFromElsewhereOrKnowFewerFieldsWithinAnItem) {
  const std::string shifted =
      replaced(first, ":1,", ":101,") + replaced(second, ":3,", ":103,") + "{\"tick\":109}\n";
  judge(1, header + shifted);
  judge(0, replaced(header, "}", R"(,"tick_offset":-100})") + shifted);
  const std::string damage =
      R"({"cairn_view":1,"player":1,"parts":["bag"],"fields":["base.damage"]})"
      "\n";
  EXPECT_THAT(
      judge(0, damage + R"({"tick":1,"bag":[{"def_id":"x","base":{"damage":12,"heft":1}}]})"),
      HasSubstr("in base.damage"));
  judge(1, damage + R"({"tick":1,"bag":[{"def_id":"x","base":{"damage":11}}]})");
}

// The player has 50 gold, and buys a sword for 10 in ticks 10 and 20.
class ParityOfHoldings : public CommandTest {
  void SetUp() override {
    write("script",
          "{\"tick\":10,\"player\":1,\"do\":\"buy\"}\n{\"tick\":20,\"player\":1,\"do\":\"buy\"}");
    must("faulty record --game market --seed 1 --script script --ticks 40 -o log");
  }

 protected:
  // Each picture is a tick, or -1 for none, and a number of swords.
  std::string judge(int code, std::string_view flags,
                    const std::vector<std::pair<int, int>>& pictures) const {
    std::string view = R"({"cairn_view":1,"player":1,"fields":["kind","count"]})"
                       "\n";
    for (const auto& [tick, swords] : pictures)
      view += fmt::format(
          R"({{{}"holdings":[{{"kind":"sword","count":{}}},{{"kind":"gold","count":{}}}]}})"
          "\n",
          tick < 0 ? "" : fmt::format(R"("tick":{},)", tick), swords, 50 - 10 * swords);
    write("view.jsonl", view);
    return exits(code, fmt::format("faulty parity log view.jsonl {}", flags));
  }
};

TEST_F(ParityOfHoldings, AClientMayLagByWhatIsStatedAndNoMore) {
  EXPECT_THAT(judge(0, "", {{0, 0}, {10, 1}, {20, 2}}), HasSubstr("in count, kind"));
  judge(0, "--lag 3", {{0, 0}, {13, 1}, {21, 2}});
  EXPECT_THAT(judge(1, "--lag 2", {{0, 0}, {13, 1}, {21, 2}}), HasSubstr("an update never came"));
  judge(1, "--lag 3", {{0, 0}, {5, 1}, {20, 2}});
  judge(1, "--lag 3", {{0, 0}, {10, 1}});
}

TEST_F(ParityOfHoldings, WithoutTicksTheOrderMustFit) {
  judge(0, "", {{-1, 0}, {-1, 1}, {-1, 2}});
  judge(1, "--lag 3", {{-1, 0}, {-1, 2}});
  judge(0, "--lag 12", {{-1, 0}, {-1, 2}});
  judge(1, "--lag 3", {{-1, 0}, {-1, 2}, {-1, 1}});
  judge(1, "--lag 3", {{-1, 0}, {-1, 1}, {-1, 2}, {-1, 3}});
}

TEST_F(Parity, AViewMayDeclareWhatItShows) {
  const std::string declared =
      R"({"cairn_view":1,"player":1,"parts":["bag"],"fields":["name","quantity"]})"
      "\n";
  judge(0, declared + R"({"tick":1,"bag":[{"name":"Sword","quantity":1}]})");
  judge(1, declared + R"({"tick":1,"bag":[{"name":"Sword","quantity":2}]})");
  EXPECT_THAT(judge(2, header + "{\"tick\":\"one\"}\n"), HasSubstr("view.jsonl: line 2"));
}

}  // namespace
}  // namespace cairn::test
