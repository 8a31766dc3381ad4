#include "harness/explore/stages/wandering.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/stages/knocking.hpp"
#include "harness/explore/stages/striving.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t long_shots_in_a_tick = 8;
constexpr std::int64_t steps_for_an_outcome = 16;
constexpr int most_blows_in_a_row = 24;
constexpr std::int64_t quick_tick_ns = 100'000'000;
constexpr int most_helpings = 12;
constexpr std::int64_t steps_for_a_helping = 12;
constexpr double acceptances_always_answered = 48;  // Of a verb.
constexpr std::size_t actions_of_a_deal = 6;
constexpr int blows_that_show = 3;
constexpr Tick moment = 8;
constexpr double share_with_tastes = 0.7;
constexpr double taste_for_the_left_out = 0.005;

// Between two actions. Where ticks are quicker than people, most have none.
int any_pause(const Context& context) {
  const std::int64_t tick_ns = context.executor.info().tick_ns;
  const bool is_quick = tick_ns > 0 && tick_ns <= quick_tick_ns;
  return context.random.one_in(is_quick ? 2 : 16)
             ? context.random.pick({2, 4, 8, is_quick ? 30 : 4})
             : 0;
}

// Another player does the same in return, as to open a trade or to agree to one. That is the player
// whom the action names, or else the last to have acted.
bool answer(const Context& context, const Action& action) {
  auto& [executor, corpus, generator, random] = context;
  const std::vector<std::uint32_t>& players = executor.cast().players;
  const std::vector<Argument>& arguments = executor.info().verbs[action.verb].args;
  Action mirrored = action;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    const std::int64_t other = argument_of(action, place, arguments[place].kind).integer();
    if (!generator.roles.may_name_a_player(arguments[place]) || !contains(players, other) ||
        other == action.player ||
        !happens(corpus.rates.chance(Topic::is_answered, action.verb, place), random))
      continue;
    mirrored.player = static_cast<std::uint32_t>(other);
    set_argument(mirrored, place, arguments[place].kind, action.player);
    const bool accepted = executor.play({mirrored});
    corpus.rates.note(accepted, Topic::is_answered, action.verb, place);
    return accepted;
  }
  const auto times = static_cast<double>(corpus.rates.of(Topic::accepted, action.verb).hits);
  if (executor.memory().last_yield == executor.ticks() || generator.never_rejects() ||
      !happens(acceptances_always_answered / (1 + times), random))
    return false;
  mirrored.player = generator.other_than(action.player);
  for (const TimedAction& timed : executor.last_accepted(actions_of_a_deal)) {
    if (timed.action.player != action.player) mirrored.player = timed.action.player;
  }
  return mirrored.player != action.player && strive_for(context, mirrored, steps_for_a_helping);
}

// What gives nothing at once may be the first of several blows.
void keep_at_it(const Context& context, const Action& action) {
  auto& [executor, corpus, generator, random] = context;
  const auto has_paid = [&] {
    return context.executor.memory().last_yield == context.executor.ticks();
  };
  const Rate paid = corpus.rates.of(Topic::pays_in_the_end, action.verb);
  if (has_paid() || !happens(Rate{2 * paid.tries, 2 * paid.hits}.estimate(), random)) return;
  int blows = 0;
  while (blows < most_blows_in_a_row && !has_paid() && executor.step({action})) {
    if (++blows != blows_that_show) continue;
    executor.look();
    if (executor.memory().last_change < executor.ticks()) break;
  }
  corpus.rates.note(blows > 0 && has_paid() && !generator.never_rejects() && !executor.is_over() &&
                        !executor.step({action}),
                    Topic::pays_in_the_end, action.verb);
  executor.look();
}

// Or it may take a moment, which the next action would hide.
void wait_for_it(const Context& context, const Action& action) {
  auto& [executor, corpus, generator, random] = context;
  const Tick began = executor.ticks();
  if (executor.memory().last_yield == began ||
      !happens(corpus.rates.chance(Topic::pays_in_the_end, action.verb, moment) / 2, random))
    return;
  generator.wait(moment);
  corpus.rates.note(executor.memory().last_yield > began, Topic::pays_in_the_end, action.verb,
                    moment);
}

// The one that was rejected. After one that was accepted it is the next, if that never was, since
// stages, tiers and recipes are mostly declared in their order.
const Sort* sort_to_try_for(const Context& context, const News& outcome) {
  const std::vector<Sort>& sorts = context.generator.sorts();
  const Sort* sort = find_by(sorts, &Sort::feature, outcome.sort);
  if (sort == nullptr || outcome.reason != 0) return sort;
  if (sort == &sorts.back()) return nullptr;
  const Sort* next = sort + 1;
  const bool is_known = context.corpus.rates.of(Topic::sort_accepted, next->feature).hits > 0;
  return next->verb == sort->verb && !is_known ? next : nullptr;
}

// With a guess more for each of its arguments.
void try_again(const Context& context, const News& outcome) {
  Generator& generator = context.generator;
  const Sort* sort = sort_to_try_for(context, outcome);
  if (sort == nullptr) return;
  std::vector<Guess> tries{generator.guess(outcome.player, *sort)};
  while (generator.takes_several_a_tick() &&
         tries.size() <= context.executor.info().verbs[sort->verb].args.size())
    tries.push_back(generator.guess(outcome.player, *sort));
  generator.play(std::move(tries));
}

// The same with remedies, since its player may have gone elsewhere.
bool strive_again(const Context& context, const News& outcome) {
  const Sort* sort = sort_to_try_for(context, outcome);
  const auto wish = [&](bool /*is_first*/) {
    return context.generator.guess(outcome.player, *sort);
  };
  return sort != nullptr && strive(context, wish, steps_for_an_outcome);
}

// An amount comes again in ever smaller parts, which reach a limit exactly. Else the action is
// repeated for as long as it can be.
void push_to_the_limit(const Context& context, const Action& action) {
  auto& [executor, corpus, generator, random] = context;
  std::vector<Action> parts = generator.roles.in_halving_amounts(action);
  if (parts.empty() || random.one_in(3)) {
    int left =
        executor.memory().last_yield == executor.ticks() || random.one_in(3) ? most_helpings : 0;
    while (left > 0 && strive_for(context, generator.roles.modest(action), steps_for_a_helping))
      --left;
  } else if (generator.takes_several_a_tick()) {
    executor.play(std::move(parts));
  } else {
    for (Action& part : parts) executor.step({std::move(part)});
  }
}

void have_others_follow(const Context& context, const Action& action, std::size_t followers) {
  std::vector<Guess> same;
  for (const std::uint32_t other : context.executor.cast().players) {
    if (other != action.player && same.size() < followers)
      same.emplace_back(Guess{action}).action.player = other;
  }
  if (!same.empty()) context.generator.play(std::move(same));
}

std::vector<std::uint32_t> choose_players(const Context& context, const Style& style) {
  auto& [executor, corpus, generator, random] = context;
  if (style.player && !random.one_in(6)) return {*style.player};
  const std::vector<TimedAction> last = executor.last_accepted(1);
  std::vector<std::uint32_t> players{!last.empty() && !random.one_in(4) ? last.front().action.player
                                                                        : generator.any_player()};
  if (style.outcome != nullptr && !random.one_in(8)) players = {style.outcome->player};
  while (players.size() < 3 && random.one_in(style.outcome != nullptr ? 6 : 3))
    players.push_back(generator.other_than(players.front()));
  return players;
}

// It strives for one action, or takes what is likely here. Long shots share a tick.
bool play_something(const Context& context, const std::vector<std::uint32_t>& players,
                    const Generator::Taste& taste) {
  auto& [executor, corpus, generator, random] = context;
  if (!generator.never_rejects() && random.one_in(2))
    return strive_for_something(context, random.pick(players), taste);
  const std::size_t most = generator.takes_several_a_tick() ? long_shots_in_a_tick : 1;
  std::vector<Guess> guesses;
  for (double chance = 0; chance < 0.5 && guesses.size() < most; chance += guesses.back().chance)
    guesses.push_back(generator.guess(random.pick(players), taste));
  return generator.play(std::move(guesses));
}

}  // namespace

std::vector<double> draw_tastes(const Context& context, double share) {
  std::vector<double> tastes;
  while (tastes.size() < own_verbs(context.executor.info()))
    tastes.push_back(happens(share, context.random) ? 1 : taste_for_the_left_out);
  return tastes;
}

Style draw_a_style(const Context& context) {
  auto& [executor, corpus, generator, random] = context;
  Style style;
  if (happens(share_with_tastes, random))
    style.tastes = draw_tastes(context, random.pick({0.2, 0.4, 0.7}));
  if (random.one_in(3)) style.player = generator.any_player();
  if (random.one_in(6)) style.followers = random.pick({1U, 1U, 2U});
  style.greed = random.pick({0.0, 0.0, 0.1, 0.5});
  return style;
}

void wander(const Context& context, int patience, const Style& style) {
  auto& [executor, corpus, generator, random] = context;
  const std::vector<double> tastes =
      style.tastes.empty() ? draw_tastes(context, random.pick({0.5, 1.0})) : style.tastes;
  const auto taste = [&](std::uint32_t verb) {
    return context.generator.liking_for(verb) * tastes[verb] *
           (seldom + context.corpus.rates.chance(Topic::has_an_effect, verb));
  };
  const std::vector<std::uint32_t> players = choose_players(context, style);
  const int stubbornness =
      random.pick({0, 0, 1, 2});  // Of four actions, so many are the last again.
  const int longest_pause = any_pause(context);
  std::vector<TimedAction> last = executor.last_accepted(1);
  for (int left = patience, barren = 0;
       left > 0 && barren < most_barren_ticks && !executor.is_over();) {
    const std::size_t known = executor.observer().news.size();
    const bool accepted = !last.empty() && random.below(4) < stubbornness
                              ? generator.play({{last.front().action}})
                              : play_something(context, players, taste);
    last = accepted ? executor.last_accepted(1) : std::vector<TimedAction>();
    barren = last.empty() ? barren + 1 : 0;
    if (last.empty()) continue;
    const Action& action = last.front().action;
    if (random.one_in(3)) generator.focus_on(action);
    if (style.followers > 0 && !random.one_in(8))
      have_others_follow(context, action, style.followers);
    const bool is_answered = answer(context, action);
    if (happens(style.greed, random)) push_to_the_limit(context, action);
    keep_at_it(context, action);
    wait_for_it(context, action);
    if (style.outcome != nullptr) try_again(context, *style.outcome);
    executor.wait(random.between(0, longest_pause));
    const auto news = std::span(executor.observer().news).subspan(known);
    const bool has_gained = std::ranges::any_of(news, [](const News& each) {
      return each.era == 0 && (each.family == milestone_family || each.target != 0);
    });
    const bool may_have_opened_a_way =
        has_gained || (find_by(news, &News::era, Feature{0}) != nullptr && random.one_in(3));
    is_answered || may_have_opened_a_way ? knock(context) : knock(context, /*hope=*/0);
    left = has_gained ? patience : left - 1;
  }
  if (style.outcome != nullptr && strive_again(context, *style.outcome)) knock(context);
}

}  // namespace cairn::explore
