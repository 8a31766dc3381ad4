// The mutators that add more of the same: actions or time.
#include <bit>

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/variants.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int least_rounds_to_a_limit = 4;
constexpr std::int64_t steps_to_try_all = 400;
constexpr int most_vain_tries = 12;  // In a row.
constexpr Tick least_timer_in_a_state = 32;
constexpr Tick longest_wait = 8'192;
constexpr Tick ticks_between_looks = 128;
constexpr int most_blind_blows = 64;
constexpr int most_repairs = 8;

// An id of the last few stands for one as new in each round.
void play_round(Executor& executor, const std::vector<TimedAction>& round,
                const std::vector<std::size_t>& ages) {
  for (std::size_t i = 0; i < round.size() && !executor.is_over(); ++i) {
    Action action = round[i].action;
    if (i > 0) executor.wait(std::min<Tick>(round[i].tick - round[i - 1].tick - 1, 8));
    const Verb& verb = executor.info().verbs[action.verb];
    if (const auto id = std::ranges::find(verb.args, ArgumentKind::id, &Argument::kind);
        ages[i] > 0) {
      const std::span<const std::int64_t> ids = executor.run().ids_in(id->field);
      executor.run().origins().set_id(action, static_cast<std::size_t>(id - verb.args.begin()),
                                      ids[ids.size() - ages[i]]);
    }
    executor.step({std::move(action)});
  }
}

std::size_t age_of_its_thing(const Action& action, const TestRun& run) {
  const std::vector<Argument>& arguments = run.info().verbs[action.verb].args;
  const auto id = std::ranges::find(arguments, ArgumentKind::id, &Argument::kind);
  if (id == arguments.end()) return 0;
  const std::span<const std::int64_t> ids = run.ids_in(id->field);
  const auto age = static_cast<std::size_t>(
      ids.end() - std::ranges::find(ids, Origins::number_of(action, static_cast<std::size_t>(
                                                                        id - arguments.begin()))));
  return age <= 3 ? age : 0;
}

// It plays variants until one is accepted, which takes its place.
bool repair(const Context& context, Action& action) {
  for (int left = most_vain_tries;
       left > 0 && !context.executor.info().verbs[action.verb].args.empty(); --left) {
    Guess guess = context.generator.vary(action);
    if (left % 2 == 0) guess = context.generator.guess_at(action.verb, action.player);
    if (!context.executor.step({guess.action})) continue;
    action = std::move(guess.action);
    return true;
  }
  return false;
}

// While it is accepted, if need be with other values. It learns which verbs are accepted again
// after a cooldown. It gives the rounds that went well.
int repeat_round(const Context& context, std::vector<TimedAction> round, int most) {
  Executor& executor = context.executor;
  const std::uint32_t verb = round.back().action.verb;
  std::vector<std::size_t> ages;
  ages.reserve(round.size());
  for (const TimedAction& timed : round)
    ages.push_back(age_of_its_thing(timed.action, executor.run()));
  const bool is_blind = context.generator.never_rejects();
  // Where nothing is rejected, a blow that is no kill looks like a miss.
  const int patience = is_blind && round.size() == 1                              ? most_blind_blows
                       : context.corpus.rates.chance(Topic::recovers, verb) < 0.1 ? 2
                       : executor.info().tick_ns > 0                              ? 24
                                                                                  : 6;
  int misses = 0;
  int repairs = round.size() > 1 ? 0 : is_blind ? 1 : most_repairs;
  int done = 0;
  while (done < most && misses < patience && !executor.is_over()) {
    const Tick before = executor.ticks();
    play_round(executor, round, ages);
    const bool went_well = is_blind ? executor.memory().last_yield > before
                                    : executor.run().last_events().rejected().empty();
    if (!went_well && misses + 1 == patience && repairs-- > 0 &&
        repair(context, round.back().action)) {
      std::tie(misses, ages.back()) = std::pair(0, 0);
      continue;
    }
    if (went_well && misses > 0) context.corpus.rates.note(1, Topic::recovers, verb);
    misses = went_well ? 0 : misses + 1;
    if (went_well && std::has_single_bit(static_cast<unsigned>(++done))) executor.look();
  }
  if (misses == patience) context.corpus.rates.note(0, Topic::recovers, verb);
  executor.look();
  return done;
}

// Numbers that have come into the state, as ticks to come or as countdowns, by their fields.
std::map<Feature, Tick> timers_in(const Observer::Memory& memory) {
  std::map<Feature, Tick> timers;
  for (const auto& [family, pool] : memory.facts->pools()) {
    const auto first = memory.first_facts->pools().find(family);
    for (const Value& value : pool.values) {
      if (value.integer() >= least_timer_in_a_state && value.integer() <= longest_wait &&
          (first == memory.first_facts->pools().end() || !contains(first->second.values, value)))
        timers[family] = std::max(timers[family], value.integer());
    }
  }
  return timers;
}

}  // namespace

// The last few actions, as they are and in the least amounts. The first time, far beyond a byte.
void Mutation::repeat() {
  Rates& rates = context_.corpus.rates;
  const bool is_first = rates.of(Topic::repeated_far, target_.verb).tries == 0;
  for (std::size_t length = 1; length <= std::min<std::size_t>(3, way_.actions.size()); ++length) {
    std::vector<TimedAction> round(way_.actions.end() - static_cast<std::ptrdiff_t>(length),
                                   way_.actions.end());
    Script way = way_;
    for (TimedAction& timed : round)
      timed.action = modest(timed.action, info_.verbs[timed.action.verb]);
    const bool is_modest = random_.one_in(2) || length == 1;
    if (is_modest) way = until(way, round.front().tick);
    if (!is_modest)
      round.assign(way_.actions.end() - static_cast<std::ptrdiff_t>(length), way_.actions.end());
    executor_.go_to(way);
    const bool goes_far =
        length == 1 ? yields_ && (is_first || random_.one_in(6)) : random_.one_in(24);
    const int most = goes_far ? random_.pick({260, 260, 260, 260, 260, 1'030})
                              : 48 / static_cast<int>(length) + 4;
    if (goes_far && length == 1) {
      rates.note(1, Topic::repeated_far, target_.verb);
      executor_.allow(Tick{2} * most + way.ticks);
    }
    const int done = repeat_round(context_, round, most);
    if (done >= least_rounds_to_a_limit && (done < most || !is_first))
      try_all_at_the_limit(combine(target_.verb, round.front().action.verb, length));
    if (is_first && goes_far && done >= least_rounds_to_a_limit)
      return;  // Other verbs are waiting.
    if (length > 1 || !is_modest || round.back().action == cause()) continue;
    executor_.go_to(way_);
    repeat_round(context_, {way_.actions.back()}, 48);
  }
}

// What has piled up may be too much for another verb, or another player.
void Mutation::try_all_at_the_limit(Feature sort) {
  Rates& rates = context_.corpus.rates;
  if (!executor_.goes_back_cheaply() || executor_.is_over() ||
      !happens(1 / squared(1 + static_cast<double>(rates.of(Topic::at_the_limit, sort).tries)),
               random_))
    return;
  rates.note(1, Topic::at_the_limit, sort);
  std::vector<std::uint32_t> players = players_;
  for (const std::uint32_t player : executor_.cast().players) {
    if (!contains(players, player) && players.size() < few_players - 1) players.push_back(player);
  }
  executor_.allow(steps_to_try_all);
  try_all_after(executor_.script(), players);
  executor_.allow(steps_to_try_all);
}

// For a time that the state may name, or else longer each time. Then something may be ripe, or be
// back.
void Mutation::wait() {
  Rates& rates = context_.corpus.rates;
  executor_.go_to(way_);
  if (executor_.is_over()) return;
  std::map<Feature, Tick> timers = timers_in(executor_.memory());
  std::erase_if(timers, [&](const auto& timer) {
    return !happens(
        2 * rates.chance(Topic::is_a_timer, timer.first) /
            (1 + static_cast<double>(rates.of(Topic::is_a_timer, timer.first, target_.verb).tries)),
        random_);
  });
  Tick ticks = Tick{16} << std::min<std::uint64_t>(
                   2 * rates.of(Topic::mutated, target_.feature, Strategy::wait).tries, 8) >>
               random_.below(3);
  for (const auto& [family, timer] : timers) ticks = std::max(ticks, timer + 2);
  const std::size_t accepted = way_.actions.size();
  for (Tick left = ticks; left > 0; left -= ticks_between_looks)
    executor_.wait(std::min(left, ticks_between_looks));
  for (const auto& [family, timer] : timers) rates.note(0, Topic::is_a_timer, family, target_.verb);
  const bool has_fired = executor_.memory().last_timer > way_.ticks;
  knock(context_);
  for (const auto& [family, timer] : timers)
    rates.note(has_fired || executor_.script().actions.size() > accepted, Topic::is_a_timer,
               family);
  if (yields_) repeat_round(context_, {way_.actions.back()}, 4);
  imitate(context_, way_, std::max<Tick>(0, way_.ticks - longest_replay));
}

}  // namespace cairn::explore
