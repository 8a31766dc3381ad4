#include "sim/cave/game.hpp"

#include "sim/cave/combat.hpp"
#include "sim/cave/drops.hpp"
#include "sim/cave/enemies.hpp"
#include "sim/cave/item_actions.hpp"
#include "sim/cave/players.hpp"
#include "sim/cave/sight.hpp"
#include "sim/cave/snapshot_check.hpp"

namespace cairn::cave {
namespace {

const Cave& cave_of(const World& world, const Value& setup) {
  if (world.caves.size() == 0)
    fail("the pack has no cave to run: it needs world.json with \"caves\"");
  const Node id = Node(setup, "setup")["cave"];
  return world.caves[id.present() ? id.one_of("cave", names_in(world.caves, &Cave::id)) : 0];
}

Refusal apply_to_player(Scene& scene, Player& player, const Action& action) {
  const std::int64_t first = action.numbers[0];
  const std::int64_t second = action.numbers[1];
  switch (static_cast<Do>(action.verb)) {
    case Do::move:
      return steer(player, first, second);
    case Do::attack:
      return attack(scene, player, first, second);
    case Do::interact:
      return interact(scene, player, first, second);
    case Do::equip:
      return equip(scene, player, first);
    case Do::unequip:
      return unequip(scene, player, action.text(0));
    case Do::use:
      return use(scene, player, first);
    case Do::discard:
      return discard(scene, player, first);
    case Do::leave:
      spill(scene, player, Status::left);
      return done;
    default:
      return "unknown_verb";
  }
}

Refusal apply(Scene& scene, const Action& action) {
  if (scene.state.ended) return "run_over";
  const auto verb = static_cast<Do>(action.verb);
  if (verb == Do::join) return join(scene, action.player, action.text(0));
  if (verb == Do::end) {
    if (action.player != 0) return "not_the_server";
    end_run(scene);
    return done;
  }
  Player* player = find_player(scene.state, action.player);
  if (player == nullptr) return "not_joined";
  if (!player->inside()) return "not_inside";
  return apply_to_player(scene, *player, action);
}

GameInfo declare() {
  const auto gear_slots = all_names<loot::Slot>();
  const Argument item{"item", ArgumentKind::id, 0, 64, {}, "instance_id"};
  const Argument dx{"dx", ArgumentKind::integer, -full_direction, full_direction};
  const Argument dy{"dy", ArgumentKind::integer, -full_direction, full_direction};
  return CaveRun::declare({
      .game = "cave",
      .tick_ns = 1'000'000'000 / ticks_per_second,
      .verbs = {{"join", {{"loadout", ArgumentKind::json}}},
                {"move", {dx, dy}},
                {"attack",
                 {{"enemy", ArgumentKind::integer, 0, 16},
                  {"victim", ArgumentKind::integer, 0, 8}}},
                {"interact", {{"pile", ArgumentKind::id, 0, 16, {}, "pile"}, item}},
                {"equip", {item}},
                {"unequip",
                 {{"slot",
                   ArgumentKind::name,
                   0,
                   0,
                   {gear_slots.begin(), gear_slots.begin() + loot::gear_slot_count}}}},
                {"use", {item}},
                {"discard", {item}},
                {"leave"},
                {"end"}},
      .loot_events = {"drop", "bring", "pickup", "discard", "use", "death", "leave", "extract",
                      "end"},
      .other_events = {"join", "equip", "unequip", "hit", "kill", "reject"},
      .view = {"bag", "equipment", "piles"},
      .hosting = Hosting{"join", "leave", "end"},
  });
}

}  // namespace

const GameInfo& game_info() {
  static const GameInfo info = declare();
  return info;
}

loot::Dialect dialect_of(const Value& setup) {
  const Node node(setup, "setup");
  node.refuse_keys_but({"cave", "dialect"});
  return node["dialect"].present() ? node["dialect"].word<loot::Dialect>("dialect")
                                   : loot::Dialect::design;
}

CaveRun::CaveRun(const World& world, const Start& start)
    : world_(world), cave_(cave_of(world, start.setup)), dialect_(dialect_of(start.setup)) {
  state_.roller.generator = Pcg::seeded(start.seed);
  for (const Placement& home : cave_.enemies) {
    state_.enemies.push_back({centre_of(home.tile), world.enemies[home.kind].health, 0, {}});
  }
}

void CaveRun::step(std::span<const Action> actions, Events& events) {
  Scene scene{world_, cave_, dialect_, state_, events};
  if (state_.tick == 0) fill_chests(scene);
  for (std::size_t index = 0; index < actions.size(); ++index) {
    const Refusal refusal = apply(scene, actions[index]);
    if (refusal != done) events.reject(index, actions[index].player, refusal);
  }
  ++state_.tick;
  if (state_.ended) return;
  move_players(scene);
  move_enemies(scene);
  extract_players(scene);
  if (state_.tick >= Tick{cave_.time_limit_s} * ticks_per_second) end_run(scene);
}

void CaveRun::load(const Value& state) {
  DescribedRun::load(state);
  check_snapshot(state_, cave_);
  report_.changes(state_);
}

Value CaveRun::observe(std::uint32_t number) const {
  for (const Player& player : state_.players) {
    if (names(number, player.id)) return to_value(see(world_, cave_, state_, player));
  }
  return Object{{"over", true}};
}

}  // namespace cairn::cave
