// Each invariant is shown something that breaks it. tests/planted/ does so with real bugs.
#include "games/cave/format/drops.hpp"
#include "games/cave/format/ledger.hpp"
#include "games/kits.hpp"
#include "harness/checks/run_checks.hpp"
#include "harness/run/loaded_game.hpp"
#include "sim/cave/game.hpp"
#include "sim/mine/game.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

const std::string ore =
    R"({"instance_id":1,"def_id":"iron_ore","rarity":"common","item_level":1,"quantity":3})";
const std::string ore_drop =
    R"({"event":"drop","from":"cave1_grunt","source":"grunt","source_id":1,"boost":1,"pile":1,"item":)" +
    ore + "}";
const std::string ore_pickup = R"({"event":"pickup","player":1,"pile":1,"item":)" + ore + "}";

// Each event is a tick.
std::string property_broken_by(const std::vector<std::string>& texts) {
  Problems problems;
  const cave::CaveGame game(cave::read_world(cave_pack(), problems));
  const auto run = game.start({});
  DropChecker drops(game.world());
  Ledger ledger(game.world().loot);
  Findings findings;
  for (const std::string& text : texts) {
    Events events;
    events.loot(json(text)["event"].text(), json(text).members());
    drops.check({++findings.tick, {}, events, *run}, findings);
    ledger.check({findings.tick, {}, events, *run}, findings);
  }
  return findings.violation ? findings.violation->property : "none";
}

TEST(ItemInvariants, JudgeDrops) {
  EXPECT_EQ(property_broken_by({ore_drop}), "none");
  EXPECT_EQ(property_broken_by({replaced(ore_drop, "common", "rare")}), "legal_item");
  EXPECT_EQ(property_broken_by({replaced(ore_drop, R"("quantity":3)", R"("quantity":4)")}),
            "own_table");
  EXPECT_EQ(property_broken_by({replaced(ore_drop, R"("source":"grunt")", R"("source":"bat")")}),
            "own_table");
  EXPECT_EQ(property_broken_by({replaced(ore_drop, R"("boost":1)", R"("boost":2)")}), "own_boost");
  EXPECT_EQ(property_broken_by(
                {ore_drop, replaced(ore_drop, R"("instance_id":1)", R"("instance_id":2)")}),
            "source_drops_once");
  const std::string boots =
      R"({"event":"drop","from":"cave1_gear","pile":1,"item":{"instance_id":1,"def_id":"draught_runners","rarity":"unique",
      "item_level":2,"base":{"armor":2},"affixes":[{"stat":"move_speed","tier":0,"value":16}]}})";
  EXPECT_EQ(property_broken_by({boots}), "none");
  EXPECT_EQ(property_broken_by({replaced(boots, "16", "25")}), "legal_item");
  EXPECT_EQ(
      property_broken_by({boots, replaced(boots, R"("instance_id":1)", R"("instance_id":2)")}),
      "unique_once");
}

TEST(ItemInvariants, FollowItems) {
  const std::string extract = R"({"event":"extract","player":1,"items":[)" + ore + "]}";
  EXPECT_EQ(property_broken_by({ore_drop, ore_pickup, extract, R"({"event":"end","items":[]})"}),
            "none");
  EXPECT_EQ(property_broken_by({ore_drop, ore_pickup, ore_pickup}), "one_place");
  EXPECT_EQ(property_broken_by(
                {ore_drop, replaced(ore_pickup, R"("item_level":1)", R"("item_level":2)")}),
            "rolls_never_change");
  EXPECT_EQ(
      property_broken_by({ore_drop, ore_pickup, R"({"event":"death","player":1,"items":[]})"}),
      "item_ledger");
  EXPECT_EQ(property_broken_by({ore_drop, R"({"event":"end","items":[]})"}), "item_ledger");
  EXPECT_EQ(property_broken_by({ore_drop, ore_pickup, extract, extract}), "one_outcome");
}

// Plays the opening, tampers with the state, and shows the invariants a tick with `claimed`
// actions.
template <class GameRun>
std::string property_broken_after(const Kit& kit, const std::vector<Action>& opening,
                                  const auto& tamper, const std::vector<Action>& claimed = {}) {
  const LoadedGame game(kit, kit.pack);
  const auto run = game.rules().start({1});
  CheckerSet checkers(game, *run);
  Events events;
  run->step(opening, events);
  checkers.check({0, opening, events, *run});
  auto state = dynamic_cast<GameRun&>(*run).state();
  tamper(state);
  dynamic_cast<GameRun&>(*run).template DescribedRun<decltype(state)>::load(to_value(state));
  checkers.check({1, claimed, Events(), *run});
  return checkers.findings().violation ? checkers.findings().violation->property : "none";
}

TEST(CaveInvariants, JudgeTheState) {
  using cave::State;
  const auto after = [](const std::function<void(State&)>& tamper,
                        const std::vector<Action>& claimed = {}) {
    return property_broken_after<cave::CaveRun>(
        cave_kit(), {make_action(1, cave::Do::join), make_action(2, cave::Do::join)}, tamper,
        claimed);
  };
  EXPECT_EQ(after([](State& /*state*/) {}), "none");
  EXPECT_EQ(after([](State& state) { state.players[0].position.x += 11'001; }), "speed_cap");
  EXPECT_EQ(after([](State& state) { state.players[0].health = 0; }), "health_bounds");
  EXPECT_EQ(after([](State& state) { state.players[0].status = cave::Status::extracted; }),
            "one_outcome");
  EXPECT_EQ(after([](State& state) { ++state.players[0].gear.edit().abilities.armor; }),
            "stats_add_up");
  EXPECT_EQ(
      after([](State& state) { state.players[0].gear.edit().stash = *state.piles->front().items; }),
      "one_place");
  EXPECT_EQ(after([](State& state) { ++state.piles.edit()[0].items.edit()[0].item_level; }),
            "rolls_never_change");
  EXPECT_EQ(after([](State& state) { state.piles.edit().pop_back(); }), "item_ledger");
  EXPECT_EQ(after([](State& state) { state.players[0].gear.edit().bag.resize(21); }), "bag_limits");
  EXPECT_EQ(after([](State& state) { ++state.enemies[0].health; }), "health_bounds");
  EXPECT_EQ(after([](State& /*state*/) {}, {make_action(1, cave::Do::attack, 0, 2)}),
            "attack_reach");
}

TEST(MineInvariants, JudgeTheState) {
  using mine::State;
  const auto after = [](const std::function<void(State&)>& tamper) {
    return property_broken_after<mine::MineRun>(mine_kit(), {}, tamper);
  };
  EXPECT_EQ(after([](State& /*state*/) {}), "none");
  EXPECT_EQ(after([](State& state) { ++state.hero.gold; }), "gold_ledger");

  EXPECT_EQ(after([](State& state) { ++state.hero.mana; }), "life_and_mana");
  EXPECT_EQ(after([](State& state) { state.generator.next(); }), "refusal_changes_nothing");
}

TEST(MineInvariants, ItsItemLedgerIsTheGeneralOneUnderItsOwnName) {
  const Kit kit = mine_kit();
  const LoadedGame game(kit, kit.pack);
  Session session(game.rules(), {1});
  RunChecks checks(game, session, Invariants::of_goods);
  session.watch([&](const Step& step) { checks.check(step); });
  mine::State state = dynamic_cast<const mine::MineRun&>(session.driver().run()).state();
  state.floor.edit().push_back({"ore", 1});
  session.driver().restore(to_value(state), 0);
  session.step({});
  EXPECT_EQ(checks.findings().violation.value_or(Violation()).property, "item_ledger");
}

}  // namespace
}  // namespace cairn::test
