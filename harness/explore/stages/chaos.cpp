#include "harness/explore/stages/chaos.hpp"

namespace cairn::explore {
namespace {

constexpr int chaotic_runs_in_a_turn = 8;
constexpr Tick longest_way_to_repeat = 32;
constexpr int most_releases = 16;
constexpr std::int64_t most_held = 3;

// The chances that an action meets each, and that a tick ends in a restart.
struct Weather {
  double fail = 0;
  double hold = 0;
  double cut = 0;
  double restart = 0;
};

Weather draw_weather(const Edge& edge, FuzzRandom& random) {
  const auto rate = [&](bool is_possible) {
    return is_possible ? random.pick({0.0, 0.05, 0.15, 0.4}) : 0;
  };
  const double fail = rate(edge.fallible);
  const double hold = rate(edge.fallible && edge.concurrent);
  const double cut = rate(edge.fallible && edge.restart);
  return {fail, hold, cut / 2, rate(edge.restart) / 2};
}

void play_a_chaotic_tick(const Context& context, const Weather& weather,
                         std::span<const std::uint32_t> players) {
  auto& [executor, corpus, generator, random] = context;
  const GameInfo& info = executor.info();
  const std::int64_t held = executor.run().last_events().calls.held;
  if (held > 0 && (held >= most_held || random.one_in(3))) {
    executor.step({fault_action(info, FaultVerb::release, random.below(static_cast<int>(held)))});
    return;
  }
  const std::vector<TimedAction> earlier = executor.last_accepted(6);
  std::vector<Action> actions;
  if (!earlier.empty() && random.one_in(4)) actions.push_back(random.pick(earlier).action);
  if (actions.empty() || actions.front().verb >= own_verbs(info))
    actions = {generator
                   .guess(random.pick(players),
                          [&](std::uint32_t verb) { return context.generator.liking_for(verb); })
                   .action};
  const bool strikes_the_end = corpus.rates.of(Topic::calls).tries > 0 && random.one_in(8);
  const Rate calls = strikes_the_end ? corpus.rates.of(Topic::calls)
                                     : corpus.rates.of(Topic::calls, actions.front().verb);
  if (strikes_the_end || generator.shies_from(actions.front())) actions.clear();
  const auto strike = [&](FaultVerb verb) {
    const int call = context.random.between(1, static_cast<int>(2 * calls.hits / calls.tries));
    actions.push_back(fault_action(info, verb, std::min(call, context.random.between(1, 2 * call)),
                                   context.random.one_in(2)));
  };
  if (calls.tries > 0 && happens(weather.fail, random)) strike(FaultVerb::fail);
  const bool cuts = calls.tries > 0 && happens(weather.cut, random);
  if (cuts || (calls.tries > 0 && happens(weather.hold, random))) strike(FaultVerb::hold);
  if (cuts || happens(weather.restart, random))
    actions.push_back(fault_action(info, FaultVerb::restart));
  executor.step(std::move(actions));
}

}  // namespace

Action fault_action(const GameInfo& info, FaultVerb verb, std::int64_t number, bool after) {
  return {0, own_verbs(info) + static_cast<std::uint32_t>(verb), {number, after ? 1 : 0}};
}

void release_all(Executor& executor) {
  for (int left = most_releases; left > 0 && executor.run().last_events().calls.held > 0; --left)
    executor.step({fault_action(executor.info(), FaultVerb::release)});
}

void restart(Executor& executor) {
  if (executor.game().rules().edge().restart)
    executor.step({fault_action(executor.info(), FaultVerb::restart)});
}

void play_with_faults(const Context& context) {
  auto& [executor, corpus, generator, random] = context;
  const Script way = executor.script();
  for (int left = chaotic_runs_in_a_turn; left > 0 && !executor.has_ended(); --left) {
    executor.go_to(left == chaotic_runs_in_a_turn || way.ticks <= longest_way_to_repeat ? way
                                                                                        : Script());
    generator.change_temper();
    const Weather weather = draw_weather(executor.game().rules().edge(), random);
    const std::uint32_t first =
        way.actions.empty() ? generator.any_player() : way.actions.back().action.player;
    const std::array players{first, first, generator.other_than(first)};
    for (int ticks = random.pick({8, 16, 32, 64}); ticks > 0 && !executor.is_over(); --ticks)
      play_a_chaotic_tick(context, weather, players);
    release_all(executor);
    restart(executor);
  }
}

}  // namespace cairn::explore
