#include "harness/explore/stages/imitation.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/stages/striving.hpp"

namespace cairn::explore {
namespace {

constexpr std::int64_t steps_for_a_repair = 12;
constexpr std::size_t most_own_things_tried = 2;

// In place of a thing that is another player's. The newest comes first.
bool play_on_an_own_thing(const Context& context, const Action& action) {
  const GameInfo& info = context.executor.info();
  if (!names_a_thing(info.verbs[action.verb])) return false;
  std::vector<Action> variants;
  for (const Lot& lot : context.executor.lots_of(action.player)) {
    if (lot.id.empty()) continue;
    if (lot.goods.id == thing_in(action, info)) return false;
    variants.insert(variants.begin(), aimed_at(lot.goods.id, action, info.verbs[action.verb]));
  }
  variants.resize(std::min(variants.size(), most_own_things_tried));
  return std::ranges::any_of(variants,
                             [&](const Action& each) { return context.executor.step({each}); });
}

bool play_somehow(const Context& context, const Action& action) {
  const std::optional<Gait>& gait = context.corpus.gait;
  return context.executor.step({action}) || play_on_an_own_thing(context, action) ||
         (!(gait && gait->is_a_step(action.verb)) &&
          strive_for(context, action, steps_for_a_repair));
}

bool play_from(const Context& context, const Script& script, Tick begin, bool gives_up) {
  Executor& executor = context.executor;
  for (Tick last = begin - 1; const TimedAction& timed : script.actions) {
    if (timed.tick < begin) continue;
    executor.wait(timed.tick - std::exchange(last, timed.tick) - 1);
    if (!play_somehow(context, timed.in_run_with(executor.run().origins())) && gives_up)
      return false;
  }
  if (!script.actions.empty()) executor.wait(script.ticks - script.actions.back().tick - 1);
  executor.look();
  return true;
}

}  // namespace

void imitate(const Context& context, const Script& script, Tick begin) {
  play_from(context, script, begin, /*gives_up=*/false);
}

bool imitate_in_full(const Context& context, const Script& script) {
  return play_from(context, script, 0, /*gives_up=*/true);
}

// A number that only looks like a player, such as that of a plot, is as good as the other.
Script recast(const Context& context, Script script, std::uint32_t one, std::uint32_t other) {
  for (TimedAction& timed : script.actions) {
    const std::optional<std::size_t> place = context.generator.roles.player_in(timed.action.verb);
    if (!place ||
        std::max(one, other) > context.executor.info().verbs[timed.action.verb].args[*place].max)
      continue;
    std::int64_t& number = timed.action.numbers.at(*place);
    number = number == one ? other : number == other ? one : number;
  }
  return with_roles_swapped(std::move(script), one, other);
}

Script played_by(const Context& context, std::uint32_t player, const Entry& entry) {
  const Script way = entry.hurried_script();
  return recast(context, way, way.actions.back().action.player, player);
}

Script with_a_follower(const Script& script, std::uint32_t leader, std::uint32_t follower,
                       const std::function<bool(const TimedAction&)>& follows) {
  Script doubled{{}, script.ticks};
  for (const TimedAction& timed : script.actions) {
    doubled.actions.push_back(timed);
    if (timed.action.player == leader && (!follows || follows(timed)))
      doubled.actions.emplace_back(timed).action.player = follower;
  }
  return doubled;
}

}  // namespace cairn::explore
