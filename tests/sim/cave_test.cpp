#include "games/kits.hpp"
#include "harness/run/loaded_game.hpp"
#include "recorder/driver.hpp"
#include "sim/cave/game.hpp"
#include "sim/core/find.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

using cave::Point;
using cave::Status;

// A small cave with fixed numbers, whose every tick is also shown to the invariants.
class CaveRules : public testing::Test {
 protected:
  void enter(std::string_view map, int time_limit_s = 900) {
    game_.emplace(
        kit_,
        Files{{"items.json", R"([{"id":"sword","name":"Sword","slot":"weapon","base":{"damage":25}},
          {"id":"mail","name":"Mail","slot":"chest"}, {"id":"ore","name":"Ore","slot":"material","stack":5},
          {"id":"potion","name":"Potion","slot":"consumable","base":{"heal":30},"stack":3}])"},
              {"affixes.json", "[]"},
              {"tables.json",
               R"([{"id":"ore","rolls":1,"entries":[{"weight":1,"item":"ore","quantity":4}]}])"},
              {"world.json", fmt::format(R"({{"starter_kit":["sword"],
          "enemies":[{{"id":"grunt","glyph":"g","health":50,"speed":100,"detect_radius":150,"attack_range":40,"damage":10,"cooldown_ms":1000,"table":"ore"}}],
          "chests":[{{"id":"chest","glyph":"c","table":"ore"}}],
          "caves":[{{"id":"test","levels":[1,5],"time_limit_s":{},"map":{}}}]}})",
                                         time_limit_s, map)}});
    driver_.emplace(game_->rules(), Start{}, Detail::all);
    checkers_ = CheckerSet(*game_, driver_->run());
  }

  // Plays one tick of these actions, and gives the kinds of its events, or a rejection's reason.
  std::vector<std::string> play(std::initializer_list<std::string> texts = {}) {
    std::vector<Action> actions;
    for (const std::string& text : texts) {
      Value action = Object{{"player", 1}};
      action.set_all(json('{' + text + '}'));
      actions.push_back(read_action(Node(action, text), game_->info().verbs));
    }
    driver_->step(actions);
    checkers_.check({driver_->ticks() - 1, actions, driver_->events(), driver_->run()});
    if (const auto& violation = checkers_.findings().violation)
      ADD_FAILURE() << violation->property << ": " << violation->detail;
    std::vector<std::string> kinds;
    for (const Event& event : driver_->events().list())
      kinds.push_back(event.kind == "reject" ? event.fields["reason"].text() : event.kind);
    return kinds;
  }

  void wait(int ticks) {
    for (; ticks > 0; --ticks) play();
  }

  static std::string join_with(const std::string& loadout) {
    return R"("do":"join","loadout":[)" + loadout + "]";
  }
  static std::string mail(std::string_view base) {
    return fmt::format(R"({{"def_id":"mail","base":{{{}}}}})", base);
  }

  const cave::State& state() const {
    return dynamic_cast<const cave::CaveRun&>(driver_->run()).state();
  }
  const cave::Player& player(std::size_t number = 1) const {
    return state().players.at(number - 1);
  }
  const Value& last_event() const { return driver_->events().list().back().fields; }
  Value sight(std::uint32_t number) const { return driver_->observe(number); }

  const std::string joins = R"("do":"join")";
  const std::string second_joins = R"("player":2,"do":"join")";
  const std::string east = R"("do":"move","dx":1000)";
  const std::string stop = R"("do":"move")";
  const std::string hit_second = R"("do":"attack","victim":2)";

 private:
  Kit kit_ = cave_kit();
  std::optional<LoadedGame> game_;
  std::optional<Driver> driver_;
  CheckerSet checkers_;
};

TEST_F(CaveRules, ChestsOpenTickZeroAtLevelsByWalkingDistance) {
  enter(R"(["Sc.c.c..cX"])");
  EXPECT_THAT(play({joins}), ElementsAre("drop", "drop", "drop", "drop", "join", "drop"));
  std::vector<int> levels;
  for (const cave::Pile& chest : *state().piles) levels.push_back(chest.items->at(0).item_level);
  EXPECT_THAT(levels, ElementsAre(1, 2, 3, 5));
}

TEST_F(CaveRules, APlayerJoinsOnceAtTheNextSpawnInTurn) {
  enter(R"(["S.SX"])");
  play({joins, second_joins, R"("player":3,"do":"join")"});
  EXPECT_EQ(player(2).position, (Point{160'000, 32'000}));
  EXPECT_EQ(player(3).position, player(1).position);
  EXPECT_THAT(play({joins, R"("player":256,"do":"join")", R"("player":9,"do":"leave")"}),
              ElementsAre("already_joined", "bad_player", "not_joined"));
}

TEST_F(CaveRules, MovementIsNoFasterOnDiagonalsAndSlidesAlongWalls) {
  enter(R"(["S...", "...X"])");
  play({joins, R"("do":"move","dx":1000,"dy":1000)"});
  EXPECT_EQ(player().position,
            (Point{32'000 + 7'773, 32'000 + 7'773}));  // 11,000 / 1,415 of 1,000.
  play({R"("do":"move","dx":500)"});
  EXPECT_EQ(player().position.x, 39'773 + 5'500);
  play({R"("do":"move","dx":1000,"dy":-1000)"});
  wait(5);
  EXPECT_EQ(player().position, (Point{45'273 + 6 * 7'773, 16'000}));
  EXPECT_THAT(play({R"("do":"move","dx":1001)"}), ElementsAre("out_of_range"));
}

TEST_F(CaveRules, StatsAddUpWithinTheirCaps) {
  enter(R"(["SX"])");
  play({join_with(mail(
      R"("move_speed":50,"armor":-5,"max_health":-500,"attack_speed":-200,"extract_speed":25,"damage":3)"))});
  EXPECT_EQ(
      to_value(player().gear->abilities),
      json(
          R"({"damage":13,"armor":0,"max_health":1,"attack_ticks":100,"extract_ticks":48,"speed":13200,"detect_percent":100})"));
}

TEST_F(CaveRules, AttacksGoThroughArmorEveryHalfSecond) {
  enter(R"(["S.X"])");
  play({joins, R"("player":2,)" + join_with(mail(R"("armor":25)"))});
  play({hit_second});
  EXPECT_EQ(player(2).health, 100 - 16);
  wait(8);
  EXPECT_THAT(play({hit_second}), ElementsAre("too_soon"));
  EXPECT_THAT(play({R"("do":"attack")", R"("do":"attack","victim":1)",
                    R"("do":"attack","victim":2,"enemy":1)", hit_second}),
              ElementsAre("no_target", "oneself", "two_targets", "hit"));
}

TEST_F(CaveRules, AnEnemyChasesDropsOnceAndItsPileGoesWhenEmptied) {
  enter(R"(["S.g.X"])");
  play({joins});
  wait(20);
  EXPECT_EQ(player().health, 90);
  play({R"("do":"attack")"});
  wait(9);
  EXPECT_THAT(play({R"("do":"attack","enemy":1)", R"("do":"interact")"}),
              ElementsAre("hit", "kill", "drop", "pickup"));
  EXPECT_THAT(*state().piles, IsEmpty());
  wait(10);
  EXPECT_THAT(play({R"("do":"attack","enemy":1)"}), ElementsAre("no_target"));
}

TEST_F(CaveRules, AnEnemySeesNobodyThroughAWall) {
  enter(R"(["S#g", "...", "..X"])");
  play({joins});
  wait(20);
  EXPECT_EQ(state().enemies[0].position, (Point{160'000, 32'000}));
}

TEST_F(CaveRules, AnEnemyThatLosesSightGoesHomeAndHeals) {
  enter(R"(["S.g.X"])");
  play({joins});
  wait(20);
  play({R"("do":"attack")", R"("do":"leave")"});
  EXPECT_EQ(state().enemies[0].health, 25);
  wait(40);
  EXPECT_EQ(state().enemies[0].position, (Point{160'000, 32'000}));
  EXPECT_EQ(state().enemies[0].health, 50);
}

TEST_F(CaveRules, APileIsSeenAndReachedFrom48PixelsAndTheFirstActionWins) {
  enter(R"(["Sc.X"])");
  play({joins, second_joins, R"("do":"move","dx":727)", R"("player":2,"do":"move","dx":728)"});
  play();  // 48.006 and 47.984 px from the chest.
  EXPECT_THAT(sight(1)["piles"].list(), IsEmpty());
  EXPECT_EQ(sight(2)["piles"].list().size(), 1);
  EXPECT_THAT(play({R"("do":"interact","pile":1)"}), ElementsAre("out_of_reach"));
  EXPECT_THAT(play({R"("player":2,"do":"interact","pile":1)", R"("do":"interact","pile":1)"}),
              ElementsAre("pickup", "empty"));
  EXPECT_EQ(state().piles->size(), 1);
}

TEST_F(CaveRules, AFullBagTopsUpItsStacksAndLeavesTheRest) {
  enter(R"(["Sc.X"])");
  std::string loadout = R"({"def_id":"ore","quantity":4,"item_level":9})";
  for (int i = 0; i < 20; ++i) loadout += ',' + mail("");
  play({join_with(loadout), east});
  play();
  play({stop, R"("do":"interact")"});
  EXPECT_EQ(last_event()["item"]["quantity"], 1);
  EXPECT_EQ(last_event()["into"], json(R"([{"instance_id":2,"quantity":1}])"));
  EXPECT_EQ(player().gear->bag[0].item_level, 9);
  EXPECT_EQ(state().piles->at(0).items->at(0).quantity, 3);
  EXPECT_THAT(play({R"("do":"interact")", R"("do":"unequip","slot":"chest")"}),
              ElementsAre("no_room", "no_room"));
}

TEST_F(CaveRules, HealthFallsWithItsMaximumAndRisesOnlyByUse) {
  enter(R"(["S.X"])");
  play({join_with(mail(R"("max_health":50)") +
                  R"(,{"def_id":"potion","base":{"heal":30},"quantity":2},)" + mail(""))});
  play({R"("do":"equip","item":3)"});
  EXPECT_EQ(player().gear->bag[1].instance_id, loot::ItemId{1});
  play({R"("do":"equip","item":1)"});
  EXPECT_EQ(player().health, 100);
  play({R"("do":"use","item":2)"});
  EXPECT_EQ(player().health, 130);
  EXPECT_THAT(play({R"("do":"use","item":2)", R"("do":"use","item":2)", R"("do":"use","item":3)"}),
              ElementsAre("use", "no_such_item", "not_consumable"));
  EXPECT_EQ(player().health, 150);
}

TEST_F(CaveRules, ExtractionTakesThreeUnbrokenSeconds) {
  enter(R"(["SX"])");
  play({joins, east});
  wait(30);
  play({R"("do":"move","dx":-1000)"});
  wait(4);
  EXPECT_EQ(player().exit_ticks, 0);
  play({east});
  wait(58);
  EXPECT_THAT(play(), ElementsAre("extract"));
  EXPECT_EQ(player().gear->stash.size(), 1);
  EXPECT_THAT(play({stop}), ElementsAre("not_inside"));
}

TEST_F(CaveRules, DeathBeatsAnExtractionInTheSameTickAndSpillsOnce) {
  enter(R"(["SX"])");
  play({joins, R"("player":2,)" + join_with(mail(R"("max_health":-99)")),
        R"("player":2,"do":"move","dx":1000)", R"("do":"move","dx":45)"});
  wait(60);
  ASSERT_EQ(player(2).exit_ticks, 59);
  EXPECT_THAT(play({hit_second, R"("player":2,"do":"leave")"}),
              ElementsAre("hit", "death", "not_inside"));
  EXPECT_EQ(player(2).status, Status::dead);
  EXPECT_EQ(state().piles->size(), 1);
}

TEST_F(CaveRules, AtTheTimeLimitAllThatIsInsideVanishes) {
  enter(R"(["Sc.X"])", 1);
  play({joins});
  EXPECT_THAT(play({R"("do":"end")"}), ElementsAre("not_the_server"));
  wait(17);
  EXPECT_THAT(play(), ElementsAre("end"));
  EXPECT_EQ(last_event()["items"].list().size(), 2);
  EXPECT_EQ(player().status, Status::trapped);
}

}  // namespace
}  // namespace cairn::test
