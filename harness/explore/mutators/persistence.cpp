// The mutators that add more of the same: actions or time.
#include "harness/explore/mutators/mutators.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int least_rounds_to_a_limit = 4;
constexpr std::int64_t steps_to_try_all = 400;
constexpr int usual_repeats = 52;
constexpr std::int64_t steps_for_a_round = 8;  // With its upkeep.
constexpr Tick least_timer_in_a_state = 32;
constexpr Tick least_postponement = 8;
constexpr Tick longest_wait = 8'192;
constexpr Tick ticks_between_looks = 128;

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

// In the least amounts, and as it is. The first time, far beyond a byte.
void Mutation::repeat() {
  Rates& rates = context_.corpus.rates;
  const bool is_first = rates.of(Topic::repeated_far, target_.verb).tries == 0;
  const bool goes_far = yields_ && (is_first || random_.one_in(6));
  const int most = goes_far ? random_.pick({260, 260, 260, 260, 260, 1'030}) : usual_repeats;
  if (goes_far) {
    rates.note(1, Topic::repeated_far, target_.verb);
    executor_.allow(Tick{2} * most + way_.ticks);
  }
  const Action least = generator_.roles.modest(cause());
  executor_.go_to(until(way_, way_.actions.back().tick));
  Repetition repetition(context_, least);
  const int done = repetition.keep_on(most);
  if (done >= least_rounds_to_a_limit && (done < most || !is_first))
    try_all_at_the_limit(target_.verb);
  // The first time, other verbs are waiting.
  if (!is_first && done > 0 && done < most && !executor_.is_final() && find_upkeep(repetition)) {
    const int more = goes_far ? most : usual_repeats;
    executor_.allow(steps_for_a_round * more);
    if (repetition.keep_on(more) >= least_rounds_to_a_limit)
      try_all_at_the_limit(combine(target_.verb, repetition.upkeep().back().verb));
  }
  if (least == cause() || (is_first && goes_far && done >= least_rounds_to_a_limit)) return;
  executor_.go_to(way_);
  Repetition(context_, cause()).keep_on(usual_repeats);
}

// What led up to it the first time, or else any one action.
bool Mutation::find_upkeep(Repetition& repetition) {
  executor_.allow(steps_to_try_all + executor_.ticks());
  const Script limit = executor_.script();
  std::vector<Action> lead_up;
  for (std::size_t count = 2; count <= std::min<std::size_t>(3, way_.actions.size()); ++count) {
    const Action& earlier = way_.actions[way_.actions.size() - count].action;
    lead_up.insert(lead_up.begin(), generator_.roles.modest(earlier));
    executor_.go_to(limit);
    if (repetition.try_upkeep(lead_up)) return true;
  }
  for (Rivals left(context_, rivals(cause().player), Rivals::Grain::sort);
       !left.are_done() && executor_.goes_back_cheaply();) {
    executor_.go_to(limit);
    if (left.play_until_one_is_accepted() &&
        repetition.take_as_upkeep(executor_.last_accepted(1).front().action))
      return true;
  }
  return false;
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
  const Script limit = executor_.script();
  executor_.allow(steps_to_try_all);
  try_all_after(limit, players);
  executor_.allow(steps_to_try_all);
  executor_.go_to(limit);
}

// Its action is put off until goods next move by themselves: to the tick before, that tick, and the
// next.
void Mutation::delay() {
  const Script way = in_company();
  const Tick last = way.actions.back().tick;
  Script idle = until(way, last);
  executor_.go_to(idle);
  for (Tick ticks = least_postponement;
       ticks <= ticks_between_looks && executor_.memory().last_yield <= last; ticks *= 2)
    executor_.wait(last + ticks - executor_.ticks());
  const Tick due = executor_.memory().last_yield - 1;
  for (idle.ticks = std::max(due - 1, last + 1); due >= last && idle.ticks <= due + 1;
       ++idle.ticks) {
    executor_.go_to(idle);
    executor_.follow(way, last);
    executor_.wait(least_postponement);
  }
}

bool Mutation::has_an_untried_timer() const {
  const Rates& rates = context_.corpus.rates;
  return std::ranges::any_of(timers_in(executor_.memory()), [&](const auto& timer) {
    return rates.chance(Topic::is_a_timer, timer.first) > 0.5 &&
           rates.of(Topic::is_a_timer, timer.first, target_.verb).tries == 0;
  });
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
  if (yields_) Repetition(context_, cause()).keep_on(4);
  imitate(context_, way_, std::max<Tick>(0, way_.ticks - longest_replay));
}

}  // namespace cairn::explore
