#include "games/kits.hpp"
#include "harness/run/loaded_game.hpp"
#include "recorder/driver.hpp"
#include "sim/core/text.hpp"
#include "sim/mine/bag.hpp"
#include "sim/mine/game.hpp"
#include "sim/mine/loot.hpp"
#include "sim/mine/turn.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

using mine::Do;
using mine::make_action;

std::string listed(const mine::Stacks& stacks) {
  std::vector<std::string> parts;
  for (const mine::Stack& stack : stacks)
    parts.push_back(fmt::format("{} {}", stack.quantity, stack.def_id));
  return join(parts, ", ");
}

class Mine : public testing::Test {
 protected:
  void begin(Seed seed, std::string_view setup) {
    driver_.emplace(game_.rules(), Start{seed, json(setup)}, Detail::all);
  }

  // The reason for its refusal, or empty.
  std::string turn(const Action& action) {
    driver_->step({&action, 1});
    return driver_->events().rejected().empty()
               ? ""
               : driver_->events().list().back().fields["reason"].text();
  }

  Driver& driver() { return *driver_; }
  const mine::State& state() const {
    return dynamic_cast<const mine::MineRun&>(driver_->run()).state();
  }
  const mine::Pack& pack() const {
    return dynamic_cast<const mine::MineGame&>(game_.rules()).pack();
  }
  bool add(const char* id, int count) {
    return add_to_bag(bag, *pack().items.find(id), count, bag_setup);
  }

  mine::Stacks bag;
  mine::Setup bag_setup;

 private:
  Kit kit_ = mine_kit();
  LoadedGame game_{kit_, kit_.pack};
  std::optional<Driver> driver_;
};

TEST_F(Mine, GoldNeverPassesItsLimit) {
  begin(1, "{}");
  Value snapshot = driver().save();
  Value hero = snapshot["hero"];
  hero.set("gold", mine::most_gold);
  snapshot.set("hero", hero);
  snapshot.set("bag", json(R"([{"def_id":"ore","quantity":1000000000000}])"));
  snapshot.set("floor", json(R"([{"def_id":"gold","quantity":1}])"));
  driver().restore(snapshot, 0);
  EXPECT_EQ(turn(make_action(Do::sell, 1)), "out_of_range");
  EXPECT_EQ(turn(make_action(Do::take, 1)), "out_of_range");
  EXPECT_NE(turn(make_action(Do::sell_junk, 0)), "");
  EXPECT_EQ(state().hero.gold, mine::most_gold);
}

TEST_F(Mine, SeedSixDrawsTheKnownNumbers) {
  mine::Mulberry generator{6};
  std::vector<std::int64_t> drawn;
  for (const char* table : {"goblin", "goblin", "goblin", "golem", "goblin", "goblin"}) {
    Draws draws;
    roll_loot(pack(), *pack().tables.find(table), 0, generator, &draws);
    drawn.push_back(draws.front().drawn);
  }
  EXPECT_THAT(drawn, ElementsAre(1, 56, 89, 1, 76, 56));
}

TEST_F(Mine, ThreeSlotsRefuseOnlyTheManaPotion) {
  begin(6, R"({"slots":3})");
  std::vector<std::string> refusals;
  turn(make_action(Do::slay, "goblin"));
  for (const char* table : {"goblin", "goblin", "golem", "goblin", "goblin"}) {
    turn(make_action(Do::slay, table));
    refusals.push_back(turn(make_action(Do::take)));
  }
  EXPECT_THAT(refusals, ElementsAre("", "", "", "no_room", ""));
  EXPECT_EQ(listed(*state().bag), "2 potion_heal, 1 spear, 2 ore");
  EXPECT_EQ(turn(make_action(Do::sell_junk)), "");
  EXPECT_EQ(state().hero.gold, 108);
}

TEST_F(Mine, DrawsAtTheEdgesPickTheirRows) {
  std::vector<std::size_t> rows;
  for (const int drawn : {0, 49, 50, 79, 80, 99})
    rows.push_back(row_for(drawn, [](std::size_t row) { return std::array{50, 30, 20}.at(row); }));
  EXPECT_THAT(rows, ElementsAre(0, 0, 1, 1, 2, 2));
}

TEST_F(Mine, WhatIsWornAddsUp) {
  begin(6, R"({"gold":1000})");
  for (int i = 0; i < 3; ++i) turn(make_action(Do::slay, "goblin"));
  turn(make_action(Do::take));
  for (const char* item : {"leather", "ring_life", "war_axe", "potion_heal"})
    turn(make_action(Do::buy, item));
  for (int i = 0; i < 3; ++i) turn(make_action(Do::equip, 1));
  const auto sheet = [&] {
    const mine::Hero& hero = state().hero;
    return std::vector{hero.life, hero.stats.at("maxHp"), hero.stats.at("defense"),
                       hero.stats.at("accuracy")};
  };
  EXPECT_THAT(sheet(), ElementsAre(30, 40, 3, 75));
  turn(make_action(Do::drink, 2));
  turn(make_action(Do::equip, 1));
  EXPECT_THAT(sheet(), ElementsAre(40, 40, 3, 65));
  EXPECT_EQ(listed(*state().bag), "1 spear");
  turn(make_action(Do::unequip, "ring"));
  EXPECT_THAT(sheet(), ElementsAre(30, 30, 3, 65));
}

TEST_F(Mine, ABagOfFourSlots) {
  bag_setup.slots = 4;
  EXPECT_TRUE(add("potion_heal", 2) && add("spear", 1) && add("potion_heal", 1) &&
              add("potion_mana", 1) && add("leather", 1));
  EXPECT_FALSE(add("chain", 1));
  EXPECT_TRUE(add("potion_heal", 1));
  EXPECT_FALSE(add("ore", 1));
  remove_from_bag(bag, 0, 3);
  remove_from_bag(bag, 1, 1);
  EXPECT_TRUE(add("chain", 1));
  EXPECT_EQ(listed(bag), "1 potion_heal, 1 potion_mana, 1 leather, 1 chain");
}

TEST_F(Mine, ABagWithAStackLimit) {
  bag_setup = {.slots = 3, .stack_limit = 5};
  EXPECT_TRUE(add("potion_heal", 4) && add("potion_heal", 3) && add("potion_mana", 2) &&
              add("potion_heal", 3));
  EXPECT_FALSE(add("potion_heal", 1));
  EXPECT_FALSE(add("potion_mana", 4));
  EXPECT_EQ(listed(bag), "5 potion_heal, 5 potion_heal, 2 potion_mana");
}

TEST_F(Mine, LuckLevelsAutoEquipAndNegativeArguments) {
  begin(6, R"({"luck":100,"auto_equip":true})");
  turn(make_action(Do::slay, "warden", 5, 55, 99));
  EXPECT_EQ(state().generator.state, 6);  // A table with no weight left draws nothing.
  EXPECT_EQ(state().hero.level, 3);
  EXPECT_EQ(state().hero.life, 1);
  EXPECT_EQ(turn(make_action(Do::slay, "goblin", -1)), "negative_argument");
  while (state().floor->empty() || state().floor->back().def_id != "spear")
    turn(make_action(Do::slay, "goblin"));
  turn(make_action(Do::take));
  EXPECT_EQ(state().hero.equipment.at(mine::Kind::weapon), "spear");
}

std::string load_error(const Files& pack) {
  return error_of([&] { LoadedGame(mine_kit(), pack); });
}

TEST(MineTables, LoadAsPeopleSaveThem) {
  Problems problems;
  const mine::Pack pack =
      mine::read_pack({{"items.txt",
                        "\xEF\xBB\xBF# Gear\r\n\r\n épée | Épée légère | weapon | +5 | accuracy : "
                        "+5, defense:-1 \r\nore|Ore|misc|8|-"},
                       {"loot.txt", "foe | épée | 3 | 1 | 1\r\n"}},
                      problems);
  EXPECT_THAT(problems.errors(), IsEmpty());
  EXPECT_EQ(pack.items[0].name, "Épée légère");
  EXPECT_EQ(pack.items[0].price, 5);
  EXPECT_EQ(pack.items[0].modifiers, (mine::Modifiers{{"accuracy", 5}, {"defense", -1}}));
  EXPECT_THAT(pack.shop, ElementsAre("épée", "ore"));
}

TEST(MineTables, ABrokenRowNamesFileLineAndCause) {
  for (const auto& [row, cause] : {std::pair("robe|Robe|5", "cells"),
                                   {"robe|Robe|5|defense=2", "stat:value"},
                                   {"robe|Robe|12.5|-", "whole number"},
                                   {"robe|Robe|-1|-", "whole number"}}) {
    EXPECT_THAT(load_error({{"armors.txt", std::string("# Armor\n") + row},
                            {"loot.txt", "foe|none|1|0|0"}}),
                AllOf(HasSubstr("armors.txt: line 2"), HasSubstr(row), HasSubstr(cause)));
  }
  EXPECT_THAT(load_error({{"misc.txt", "ore|Ore|8"}, {"loot.txt", "foe|or|1|1|1"}}),
              HasSubstr(R"(did you mean "ore")"));
}

}  // namespace
}  // namespace cairn::test
