// The loot tables of a game in a child process, and the quick ways to roll tables.
#include "sim/core/text.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class ChildsPack : public CommandTest {
 protected:
  const std::string quarry = " --exec 'python3 " + source_path("tests/faulty/quarry.py") + "'";
};

TEST_F(ChildsPack, IsRolledAndCheckedInTheFormatThatCairnKnows) {
  Files pack = cave_pack();
  pack["tables.json"] =
      replaced(pack["tables.json"], "[",
               R"([{"id":"vein","rolls":1,"entries":[{"weight":1,"item":"iron_ore"}]},)");
  write_pack("pack", pack);
  const Value rolled = must("FAULT=cave_pack cairn roll vein --seed 1 --json" + quarry).json();
  EXPECT_EQ(rolled["game"], "quarry");
  EXPECT_EQ(rolled["drops"].list().at(0)["items"].list().at(0)["def_id"], "iron_ore");
  EXPECT_THAT(exits(0, "FAULT=cave_pack cairn odds vein" + quarry), HasSubstr("100%"));
  EXPECT_THAT(exits(0, "FAULT=cave_pack cairn check" + quarry),
              HasSubstr("(vein): no source can ever drop this table"));
  write("pack/tables.json", replaced(pack["tables.json"], "iron_ore", "iron_oar"));
  EXPECT_THAT(exits(1, "FAULT=cave_pack cairn check" + quarry), HasSubstr("iron_oar"));
}

TEST_F(ChildsPack, OfABuiltInGameIsReadAsThatGames) {
  EXPECT_EQ(must("cairn check --game mine --exec cairn-sim").out,
            must("cairn check --game mine").out);
  EXPECT_EQ(must("cairn roll cave1_chest --seed 3 --exec cairn-sim").out,
            must("cairn roll cave1_chest --seed 3").out);
}

TEST_F(ChildsPack, InAnotherFormatIsLeftToTheGameWhichIsToldWhatToOffer) {
  EXPECT_THAT(exits(2, "cairn roll vein" + quarry), HasSubstr("must offer a `pack` in its hello"));
  EXPECT_THAT(exits(2, "cairn check" + quarry), HasSubstr("must offer a `pack` in its hello"));
  write("own/veins.csv", "gem,1");
  EXPECT_THAT(exits(0, "cairn check --data own" + quarry), HasSubstr("only the game itself"));
  write("picky", R"(faulty child | sed -u 's/^{}$/{"error":"no such vein"}/')");
  EXPECT_THAT(exits(1, "cairn check --data own --exec 'sh picky'"),
              HasSubstr("no run starts with this pack: the game says: no such vein"));
}

using QuickRolls = CommandTest;

TEST_F(QuickRolls, ASummaryCountsTheDropsThatAreListed) {
  const std::string roll =
      "cairn roll cave1_chest make:iron_sword cave1_grunt --seed 1 --level 5 --times 300 --json";
  const Value listed = must(roll + R"( | jq '[.drops[].items[]] as $items |
      def sum(key; amount): $items | group_by(key) | map({(.[0] | key): map(amount) | add}) | add;
      {drops: .drops | length, nothing: .drops | map(select(.items == [])) | length,
       items: sum(.def_id; 1), quantities: sum(.def_id; .quantity), rarities: sum(.rarity; 1)}')")
                           .json();
  EXPECT_EQ(must(roll + " --summary").json()["summary"], listed);
}

// A key of the item's own path makes the search describe every item.
TEST_F(QuickRolls, ASearchFindsTheSeedsOfOneThatDescribesEachItem) {
  for (const std::string where : {"@rarity=epic", "@def_id=iron_sword --where @rarity=rare",
                                  "@rarity=rare --where stat=damage"}) {
    const auto search = [&](std::string_view path) {
      return must("cairn seeds cave1_chest --level 5 --count 2000 --where " +
                  join(split(where, '@'), path))
          .out;
    };
    EXPECT_NE(search(""), "") << where;
    EXPECT_EQ(search(""), search("item.")) << where;
  }
}

TEST_F(QuickRolls, AWideTableDropsTheSameWhetherItIsSearchedOrScanned) {
  List items;
  List entries;
  for (int i = 0; i < 200; ++i) {
    const std::string id = fmt::format("i{}", i);
    items.push_back(Object{{"id", id},
                           {"name", id},
                           {"slot", "trinket"},
                           {"min_level", 1 + i % 3},
                           {"unique", i % 5 < 2}});
    entries.push_back(Object{{"weight", 1 + i % 4}, {"item", id}});
  }
  write_pack("pack", {{"items.json", to_json(items)},
                      {"affixes.json", "[]"},
                      {"tables.json",
                       to_json(List{Object{{"id", "wide"}, {"rolls", 3}, {"entries", entries}}})}});
  const std::string roll = "cairn roll wide --data pack --seed 1 --level 2 --times 100 --json";
  const std::string items_alone = " | jq '.drops | map(.items)'";
  EXPECT_EQ(must(roll + items_alone).json(), must(roll + " --explain" + items_alone).json());
}

}  // namespace
}  // namespace cairn::test
