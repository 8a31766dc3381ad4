#include "sim/mine/game.hpp"

#include <algorithm>

#include "sim/core/limits.hpp"
#include "sim/mine/turn.hpp"

namespace cairn::mine {
namespace {

constexpr std::uint32_t hero_player = 1;

std::string_view apply(Turn& turn, const Action& action) {
  const auto& numbers = action.numbers;
  if (action.player != hero_player) return "bad_player";
  if (*std::min_element(numbers.begin(), numbers.end()) < 0) return "negative_argument";
  switch (static_cast<Do>(action.verb)) {
    case Do::slay:
      return turn.slay(action.text(0), numbers[1], numbers[2], numbers[3]);
    case Do::take:
      return turn.take(numbers[0]);
    case Do::equip:
      return turn.equip(numbers[0]);
    case Do::unequip:
      return turn.unequip(action.text(0));
    case Do::drink:
      return turn.drink(numbers[0]);
    case Do::buy:
      return turn.buy(action.text(0));
    case Do::sell:
      return turn.sell(numbers[0]);
    case Do::sell_junk:
      return turn.sell_junk();
  }
  return "unknown_verb";
}

GameInfo declare(const Pack& pack) {
  const auto tables = names_in(pack.tables, &LootTable::id);
  const Argument slot{"slot", ArgumentKind::integer, 1, 10};
  const auto amount = [](const char* name) { return Argument{name, ArgumentKind::integer, 0, 50}; };
  return MineRun::declare({
      .game = "mine",
      .seed_bits = 32,
      .verbs = {{"slay",
                 {{"table", ArgumentKind::name, 0, 0, {tables.begin(), tables.end()}},
                  amount("gold"),
                  amount("xp"),
                  amount("damage")}},
                {"take", {{"index", ArgumentKind::integer, 0, 10}}},
                {"equip", {slot}},
                {"unequip", {{"kind", ArgumentKind::name, 0, 0, {"weapon", "armor", "ring"}}}},
                {"drink", {slot}},
                {"buy", {{"item", ArgumentKind::name, 0, 0, pack.shop}}},
                {"sell", {slot}},
                {"sell_junk"}},
      .loot_events = {"drop", "pickup", "use", "buy", "sell"},
      .other_events = {"slay", "level", "equip", "unequip", "reject"},
  });
}

void check_amount(std::int64_t amount, std::int64_t most) {
  if (amount < 0 || amount > most) fail("snapshot: impossible amount {}", amount);
}

}  // namespace

Action make_action(Do verb, std::int64_t number) {
  return {hero_player, static_cast<std::uint32_t>(verb), {number}};
}

Action make_action(Do verb, std::string name, std::int64_t gold, std::int64_t xp,
                   std::int64_t damage) {
  Action action{hero_player, static_cast<std::uint32_t>(verb), {0, gold, xp, damage}};
  action.set_text(0, std::move(name));
  return action;
}

MineRun::MineRun(const Pack& pack, const Start& start)
    : pack_(pack), setup_(read_setup(start.setup)) {
  state_.generator.state = static_cast<std::uint32_t>(start.seed);
  state_.hero = new_hero(pack, setup_);
}

void MineRun::step(std::span<const Action> actions, Events& events) {
  Turn turn(pack_, setup_, state_, events);
  for (std::size_t index = 0; index < actions.size(); ++index) {
    const Refusal refusal = apply(turn, actions[index]);
    if (!refusal.empty()) events.reject(index, actions[index].player, refusal);
  }
  ++state_.tick;
}

Holdings MineRun::holdings() const {
  const auto as_goods = [](const Stacks& stacks) {
    std::map<std::string_view, std::int64_t> counts;
    for (const Stack& stack : stacks) counts[stack.def_id] += stack.quantity;
    std::vector<Goods> goods;
    goods.reserve(counts.size() + 4);
    for (const auto& [kind, count] : counts) goods.push_back({std::string(kind), count});
    return goods;
  };
  Holdings holdings{{"floor", as_goods(*state_.floor)}, {"player 1", as_goods(*state_.bag)}};
  for (const auto& worn : state_.hero.equipment) holdings[1].goods.push_back({worn.second});
  holdings[1].goods.push_back({"gold", state_.hero.gold});
  return holdings;
}

void MineRun::load(const Value& state) {
  DescribedRun::load(state);
  const Hero& hero = state_.hero;
  for (const std::int64_t amount : {state_.tick, hero.gold, hero.xp})
    check_amount(amount, most_gold);
  for (const int amount : {hero.life, hero.mana}) check_amount(amount, 4 * limits::pack_number);
  check_amount(std::ssize(*state_.bag), setup_.slots);
  for (const auto& worn : hero.equipment) pack_.items.require("item in the snapshot", worn.second);
  for (const Stacks* stacks : {&*state_.bag, &*state_.floor}) {
    for (const Stack& stack : *stacks) {
      pack_.items.require("item in the snapshot", stack.def_id);
      check_amount(stack.quantity, std::int64_t{1} << 60);
    }
  }
}

MineGame::MineGame(Pack pack) : pack_(std::move(pack)), info_(declare(pack_)) {}

}  // namespace cairn::mine
