#include "harness/explore/mutators/passing.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

std::uint64_t count_held(const Executor& executor, const Goods& goods, std::uint32_t player) {
  std::uint64_t count = 0;
  for (const Lot& lot : executor.lots_of(player))
    count += lot.goods.kind == goods.kind && lot.goods.id == goods.id ? lot.count : 0;
  return count;
}

// With their id and their kind wherever those fit. First come the verbs that have served before.
std::vector<Action> actions_on(const Context& context, const Goods& goods, std::uint32_t player,
                               bool takes) {
  const GameInfo& info = context.executor.info();
  const Rates& rates = context.corpus.rates;
  std::vector<Action> actions;
  for (std::uint32_t verb = 0; verb < own_verbs(info); ++verb) {
    if (rates.of(Topic::moves_goods, verb).hits == 0) continue;
    actions.push_back(aimed_at_goods(goods, context.generator.guess_at(verb, player).action,
                                     info.verbs[verb], 0));
  }
  std::erase_if(actions, [&](const Action& each) { return context.generator.shies_from(each); });
  std::ranges::stable_sort(actions, std::greater<>(), [&](const Action& action) {
    return rates.of(Topic::passes, action.verb, takes).hits;
  });
  return actions;
}

// Each from here, until one comes off.
bool try_until(const Context& context, const std::vector<Action>& actions, bool takes,
               const std::function<bool()>& has_come_off) {
  Executor& executor = context.executor;
  const Script way = executor.script();
  for (const Action& action : actions) {
    if (!executor.step({action})) continue;
    if (executor.memory().last_yield == executor.ticks() && has_come_off()) {
      context.corpus.rates.note(1, Topic::passes, action.verb, takes);
      return true;
    }
    executor.go_to(way);
  }
  return false;
}

}  // namespace

bool pass_on(const Context& context, const Goods& goods, std::uint32_t giver, std::uint32_t taker) {
  Executor& executor = context.executor;
  const std::uint64_t to_give = count_held(executor, goods, giver);
  const std::uint64_t had = count_held(executor, goods, taker);
  const auto has_arrived = [&] { return count_held(executor, goods, taker) > had; };
  return try_until(context, actions_on(context, goods, giver, false), false, [&] {
    return count_held(executor, goods, giver) < to_give &&
           executor.run().last_events().ledger().empty() &&
           (has_arrived() ||
            try_until(context, actions_on(context, goods, taker, true), true, has_arrived));
  });
}

}  // namespace cairn::explore
