#include "games/kits.hpp"
#include "harness/remote/games.hpp"
#include "sim/cave/world.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

struct Edit {
  const char* file;
  const char* from;
  const char* to;
  const char* complaint;
};

Problems problems_after(const std::vector<Edit>& edits) {
  Files pack = cave_pack();
  for (const Edit& edit : edits) pack[edit.file] = replaced(pack[edit.file], edit.from, edit.to);
  return check_pack(cave_kit(), pack, "");
}

std::string all_text(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += to_text(problem) + '\n';
  return text;
}

TEST(ShippedPacks, HaveNoErrorsOrWarnings) {
  for (const Kit& kit : {cave_kit(), mine_kit()}) {
    const Problems problems = check_pack(kit, kit.pack, "");
    EXPECT_EQ(all_text(problems.errors()) + all_text(problems.warnings()), "");
  }
}

TEST(CavePack, EachErrorNamesItsFileAndCause) {
  const std::vector<Edit> edits{
      {"items.json", R"("id": "iron_sword")", R"("id": "rusty_sword")", "repeated id"},
      {"items.json", R"("value": 4 })", R"("value": 4, "value": 5 })", "repeated key"},
      {"items.json", R"("slot": "weapon")", R"("slot": "Weapon")", R"(did you mean "weapon")"},
      {"items.json", R"("damage": [10, 12])", R"("damge": [10, 12])", R"(did you mean "damage")"},
      {"items.json", "[10, 12]", "[12, 10]", "min"},
      {"items.json", "[10, 12]", "[10, 1000001]", "1000000"},
      {"items.json", R"("heal": 30)", R"("heal": -1)", "from 0"},
      {"items.json", R"("stack": 1)", R"("stack": 2)", "stack"},
      {"items.json", R"("min_level": 1)", R"("min_level": "1")", "expected a whole number"},
      {"affixes.json", R"("level": 5)", R"("level": 1)", "rise"},
      {"tables.json", R"("item": "iron_ore")", R"("item": "iron_or")",
       R"(did you mean "iron_ore")"},
      {"tables.json", R"("weight": 60)", R"("weight": 0)", "from 1"},
      {"tables.json", R"("item": "iron_sword")", R"("table": "cave1_grunt")",
       "cave1_gear -> cave1_grunt"},
      {"tables.json", R"("rolls": 1)", R"("rolls": 1001)", "picks"},
      {"tables.json", "[1, 3]", "[0, 3]", "from 1"},
      {"tables.json", "[1, 3]", "[1, 21]", "stack"},
      {"tables.json", R"("item": "bat_tooth")", R"("item": "bat_tooth", "quantity": 1)", "stack"},
      {"tables.json", R"("nothing": true)", R"("nothing": true, "item": "iron_ore")",
       "exactly one"},
      {"world.json", R"("rarity_boost": 1)", R"("rarity_boost": 0)", "from 1"},
      {"world.json", R"("leather_vest")", R"("iron_sword")", "second piece"},
      {"world.json", R"("leather_vest")", R"("health_potion")", "ordinary gear"},
      {"world.json", "#S.S...#....c#", "#S.S...#...c#", "ragged"},
      {"world.json", "#S.S..#..b", "#.....#..b", "spawn"},
      {"world.json", "XX", "..", "exit"},
      {"world.json", "#h..E...........b..X..#", "#h#.E...........b..X..#", "walked"},
  };
  for (const Edit& edit : edits) {
    EXPECT_THAT(all_text(problems_after({edit}).errors()),
                AllOf(HasSubstr(edit.file), HasSubstr(edit.complaint)))
        << edit.to;
  }
}

TEST(CavePack, ErrorsComeTogetherWithPlaceAndId) {
  const Problems problems =
      problems_after({{"items.json", "[10, 12]", "true", ""},
                      {"tables.json", R"("weight": 60)", R"("weight": -1)", ""}});
  EXPECT_THAT(all_text(problems.errors()),
              AllOf(HasSubstr("items.json: [0].base.damage (rusty_sword)"),
                    HasSubstr("tables.json: [0].entries[0].weight (cave1_grunt)")));
}

TEST(CavePack, WarnsOfWhatCanNeverBeUsed) {
  const std::vector<Edit> edits{
      {"items.json", R"("value": 4 })", R"("value": 4, "weapon_type": "sword" })", "weapon_type"},
      {"items.json", R"("min_level": 7)", R"("min_level": 99)", "obsidian_blade"},
      {"world.json", R"("table": "cave1_bat")", R"("table": "cave1_grunt")", "cave1_bat"},
      {"affixes.json", "[",
       R"([{"id":"odd","name":"Odd","type":"prefix","group":"g","stat":"armor","slots":["head"],"weight":1,"tiers":[{"level":99,"range":1}]},)",
       "odd"},
  };
  for (const Edit& edit : edits) {
    const Problems problems = problems_after({edit});
    EXPECT_THAT(all_text(problems.errors()), IsEmpty());
    EXPECT_THAT(all_text(problems.warnings()), HasSubstr(edit.complaint));
  }
}

}  // namespace
}  // namespace cairn::test
