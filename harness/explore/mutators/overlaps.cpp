// The blows in which one action is held at a call while others play. Where they have to wait for
// its lock nothing can go wrong, so the points at which they need not are learned and preferred.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/chaos.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_tries_in_a_hold = 20;
constexpr int most_accepted_in_a_hold = 3;
constexpr std::size_t most_late_deeds = 4;
constexpr Tick longest_hold = 32;

constexpr double weight_of_a_rival = 0.6;
constexpr double weight_of_the_same_thing = 2;
constexpr double weight_of_the_same_verb = 6;
constexpr double weight_of_a_late_deed = 3;

// Between two calls, one hold is as good as the other.
std::vector<CallPoint> holds_in(std::size_t calls) {
  std::vector<CallPoint> points = points_in(calls);
  std::erase_if(points, [](CallPoint point) { return !point.after && point.call > 1; });
  return points;
}

// That others can play while the verb is held there.
Feature openness(std::uint32_t verb, CallPoint point) {
  return combine(feature_of("open"), verb, point.feature());
}

Feature meeting(std::uint32_t held, CallPoint point, std::uint32_t other, bool by_another) {
  return combine(openness(held, point), other, by_another);
}

bool is_holding(const Executor& executor) {
  const Calls& calls = executor.run().last_events().calls;
  return !executor.is_over() && calls.held > 0 && !calls.has_a_sleeper();
}

bool hold(Executor& executor, const Action& action, CallPoint point) {
  executor.step({action, fault_action(executor.info(), FaultVerb::hold, point.call, point.after)});
  return is_holding(executor);
}

}  // namespace

void Mutation::add_overlaps(Blows& blows, std::size_t calls) {
  const std::uint32_t own = cause().verb;
  for (std::uint32_t verb = 0; verb < own_verbs(info_); ++verb) {
    const double weight = verb == own ? weight_of_the_same_verb
                          : names_a_thing(info_.verbs[own]) && names_a_thing(info_.verbs[verb])
                              ? weight_of_the_same_thing
                              : weight_of_a_rival;
    for (const bool by_another : {false, true}) {
      const Feature pair = combine(feature_of("rival"), own, verb, by_another);
      for (const CallPoint point : holds_in(calls))
        blows.push_back({meeting(own, point, verb, by_another),
                         weight,
                         [this, point, verb, by_another] { hold_it(point, verb, by_another); },
                         {openness(own, point)}});
      for (const CallPoint point : holds_in(verb == own ? 0 : usual_calls(verb)))
        blows.push_back({combine(pair, point.feature()),
                         weight,
                         [this, point, verb, by_another, pair] {
                           context_.corpus.rates.note(hold_a_rival(point, verb, by_another),
                                                      Topic::comes_off, pair);
                         },
                         {openness(verb, point), pair}});
    }
  }
  for (const CallPoint point : holds_in(generator_.roles.amount_in(own) ? calls : 0))
    blows.push_back({combine(feature_of("the most"), own, point.feature()),
                     weight_of_the_same_verb,
                     [this, point] { hold_the_most(point); },
                     {openness(own, point)}});
  for (const TimedAction& deed : last_deeds(way_, most_late_deeds)) {
    if (deed.tick + 1 == way_.ticks || deed.tick + longest_hold < way_.ticks) continue;
    for (const CallPoint point : holds_in(usual_calls(deed.action.verb)))
      blows.push_back({combine(feature_of("late"), own, deed.action.verb, point.feature()),
                       weight_of_a_late_deed,
                       [this, deed, point] { hold_a_deed(deed, point); },
                       {openness(deed.action.verb, point)}});
  }
}

// Those of that verb come first.
std::vector<Action> Mutation::rivals_first(std::uint32_t verb, bool by_another) {
  const std::uint32_t player = !by_another           ? cause().player
                               : players_.size() > 1 ? players_[1]
                                                     : generator_.other_than(cause().player);
  std::vector<Action> all;
  if (verb == cause().verb) all.emplace_back(cause()).player = player;
  for (Guess& guess : rivals(player)) {
    if (!generator_.shies_from(guess.action)) all.push_back(std::move(guess.action));
  }
  std::stable_partition(all.begin(), all.end(),
                        [&](const Action& rival) { return rival.verb == verb; });
  return all;
}

// A correct game bears any rivals, so one try serves for several.
void Mutation::hold_it(CallPoint point, std::uint32_t verb, bool by_another) {
  Rates& rates = context_.corpus.rates;
  const Script& way = by_another ? in_company() : way_;
  const TimedAction& target = way.actions.back();
  executor_.go_to(until(way, target.tick));
  std::vector<Action> crowd = rivals_first(verb, by_another);
  const auto meeting_with = [&](const Action& rival) {
    return meeting(target.action.verb, point, rival.verb, by_another);
  };
  std::erase_if(crowd, [&](const Action& rival) {
    return rival.verb != verb && rates.chance(Topic::comes_off, meeting_with(rival)) < 0.5;
  });
  crowd.resize(std::min(crowd.size(), most_tries_in_a_hold));
  if (!hold(executor_, target.action, point)) return;
  int accepted = 0;
  for (const Action& rival : crowd) {
    const bool was_accepted = executor_.step({rival});
    const bool had_to_wait = !is_holding(executor_);
    if (!was_accepted && !had_to_wait) continue;
    rates.note(!had_to_wait, Topic::comes_off, meeting_with(rival));
    if (rival.verb != verb) rates.note(0, Topic::struck, meeting_with(rival));
    if (had_to_wait || ++accepted == most_accepted_in_a_hold) break;
  }
  rates.note(accepted > 0, Topic::comes_off, openness(target.action.verb, point));
  if (is_holding(executor_) && rates.of(Topic::calls).tries > 0 && random_.one_in(4)) {
    for (Tick left = longest_hold; left > 0 && is_holding(executor_); --left) executor_.step({});
  }
  if (accepted > 0) end_the_holds();
}

// Twice an amount that is accepted, and whose double is not, passes a limit if both pass its check.
void Mutation::hold_the_most(CallPoint point) {
  const Script before = until(way_, way_.actions.back().tick);
  executor_.go_to(before);
  for (const Action& greedy : generator_.roles.in_halving_amounts(cause())) {
    if (generator_.shies_from(greedy) || !executor_.step({greedy})) continue;
    executor_.go_to(before);
    if (!hold(executor_, greedy, point)) return;
    executor_.step({greedy});
    return end_the_holds();
  }
}

// False if none of that verb gets as far as the point.
bool Mutation::hold_a_rival(CallPoint point, std::uint32_t verb, bool by_another) {
  const Script& way = by_another ? in_company() : way_;
  executor_.go_to(until(way, way.actions.back().tick));
  for (const Action& rival : rivals_first(verb, by_another)) {
    if (rival.verb != verb || !hold(executor_, rival, point)) continue;
    executor_.step({way.actions.back().action});
    context_.corpus.rates.note(is_holding(executor_), Topic::comes_off, openness(verb, point));
    end_the_holds();
    return true;
  }
  return false;
}

// An earlier action is slow, is mostly sent again, and ends only after all the rest of the way.
void Mutation::hold_a_deed(const TimedAction& deed, CallPoint point) {
  executor_.go_to(until(way_, deed.tick));
  if (!hold(executor_, deed.action, point)) return;
  if (!random_.one_in(4)) executor_.step({deed.action});
  executor_.follow(way_, deed.tick + 1);
  context_.corpus.rates.note(is_holding(executor_), Topic::comes_off,
                             openness(deed.action.verb, point));
  end_the_holds();
}

void Mutation::end_the_holds() {
  if (random_.one_in(6)) return restart(executor_);
  release_all(executor_);
  if (random_.one_in(2)) restart(executor_);
}

}  // namespace cairn::explore
