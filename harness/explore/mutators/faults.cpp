// The mutator that strikes a target with faults. Each try plays the whole way again, so a turn has
// only a few: of all that could be done here, those whose sort has been tried least.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/chaos.hpp"

namespace cairn::explore {
namespace {

constexpr int blows_in_a_turn = 20;
constexpr std::size_t most_calls_struck = 12;
constexpr Tick longest_wait_for_a_save = 64;
constexpr int tries_to_store = 4;

constexpr double weight_of_a_sweep = 60;
constexpr double weight_of_one_fault = 4;
constexpr double weight_of_two = 1.5;
constexpr double weight_of_a_sequel = 4;

// The places of the calls of the last tick's first action, or with no action of its end.
std::vector<std::string> calls_of_the_first(const Executor& executor) {
  const auto& places = executor.run().last_events().calls.places;
  return places.empty() ? std::vector<std::string>() : places.front();
}

Feature feature_of_all(const std::vector<std::string>& places) {
  return feature_of(join(places, "\n"));
}

}  // namespace

std::vector<CallPoint> points_in(std::size_t calls, std::size_t first) {
  std::vector<CallPoint> points;
  for (std::size_t call = std::max(first, calls - std::min(calls, most_calls_struck)); call < calls;
       ++call) {
    for (const bool after : {false, true})
      points.push_back({static_cast<std::int64_t>(call) + 1, after});
  }
  return points;
}

void Mutation::strike() {
  Rates& rates = context_.corpus.rates;
  const std::vector<std::string> calls = play_struck(way_, {});
  restart(executor_);
  carry_on();
  Blows blows;
  add_sweeps(blows, calls);
  add_faults(blows, way_, calls);
  add_faults_in_saves(blows);
  if (way_.actions.back().tick + 1 == way_.ticks) {
    add_sequels(blows);
    if (names_a_thing(info_.verbs[cause().verb]))
      blows.push_back({combine(feature_of("hand over"), target_.verb), weight_of_a_sweep,
                       [this] { hand_over([this] { store_what_changed_hands(); }); }});
    if (executor_.game().rules().edge().concurrent) add_overlaps(blows, calls.size());
  }
  const auto promise = [&](const Blow& blow) {
    const auto times = 1 + static_cast<double>(rates.of(Topic::struck, blow.sort).tries);
    double weight = blow.weight / (times * squared(times));
    for (const Feature need : blow.needs)
      weight *= squared(std::min(2 * rates.chance(Topic::comes_off, need), 1.5));
    return weight;
  };
  for (auto left = std::min<std::size_t>(blows_in_a_turn, blows.size());
       left > 0 && !executor_.has_ended(); --left) {
    const Blow& blow = weighted_pick(blows, random_, promise);
    rates.note(0, Topic::struck, blow.sort);
    blow.deal();
  }
}

// With those faults in its last tick. It gives the places of the calls that were made there.
std::vector<std::string> Mutation::play_struck(const Script& way, std::vector<Action> faults) {
  executor_.go_to(until(way, way.ticks - 1));
  return play_struck_here(way, std::move(faults));
}

std::vector<std::string> Mutation::play_struck_here(const Script& way, std::vector<Action> faults) {
  if (!faults.empty() && fault_verb_of(faults.back(), info_.verbs) == FaultVerb::hold)
    faults.push_back(fault_action(info_, FaultVerb::restart));
  if (way.actions.back().tick + 1 == way.ticks)
    faults.insert(faults.begin(), way.actions.back().action);
  executor_.step(std::move(faults));
  return calls_of_the_first(executor_);
}

// An action that was undone can be played again, so one run often serves for all of its points.
void Mutation::add_sweeps(Blows& blows, const std::vector<std::string>& calls) {
  if (calls.empty() || way_.actions.back().tick + 1 < way_.ticks) return;
  for (const FaultVerb verb : {FaultVerb::fail, FaultVerb::hold}) {
    if (verb == FaultVerb::hold && !executor_.game().rules().edge().restart) continue;
    const auto sweep = [this, verb, calls] {
      executor_.go_to(until(way_, way_.ticks - 1));
      for (const CallPoint point : points_in(calls.size())) {
        if (verb == FaultVerb::hold && !point.after) continue;
        const std::vector fault{fault_action(info_, verb, point.call, point.after)};
        if (std::cmp_less(play_struck_here(way_, fault).size(), point.call))
          play_struck(way_, fault);
      }
      carry_on();
    };
    blows.push_back({combine(feature_of_all(calls), target_.verb, verb == FaultVerb::hold),
                     weight_of_a_sweep, sweep});
  }
}

// At each point of the way's last tick: a failure, a restart, and a failure with a second fault in
// what it leads to.
void Mutation::add_faults(Blows& blows, const Script& way, const std::vector<std::string>& calls) {
  const bool can_restart = executor_.game().rules().edge().restart;
  const auto at = [this](FaultVerb verb, CallPoint point) {
    return fault_action(info_, verb, point.call, point.after);
  };
  const auto kept_way = std::make_shared<const Script>(way);
  for (const CallPoint point : points_in(calls.size())) {
    const auto add = [&](std::string_view name, double weight, const auto& faults) {
      // A save makes the same calls after many a target.
      const Feature anywhere = combine(feature_of(name), feature_of_all(calls), point.feature());
      Rates& rates = context_.corpus.rates;
      blows.push_back({combine(anywhere, target_.verb),
                       weight / static_cast<double>(1 + rates.of(Topic::struck, anywhere).tries),
                       [this, &rates, anywhere, kept_way, faults] {
                         rates.note(0, Topic::struck, anywhere);
                         play_struck(*kept_way, faults());
                         carry_on();
                       }});
    };
    const Action failure = at(FaultVerb::fail, point);
    add("fail", weight_of_one_fault, [=] { return std::vector{failure}; });
    // Between two calls, one cut is as good as the other.
    if (can_restart && point.after)
      add("cut", weight_of_one_fault, [=] { return std::vector{at(FaultVerb::hold, point)}; });
    add("two", weight_of_two, [this, at, point, failure, can_restart, kept_way] {
      std::vector faults{failure};
      const std::vector<CallPoint> later =
          points_in(play_struck(*kept_way, faults).size(), static_cast<std::size_t>(point.call));
      const FaultVerb second = can_restart && random_.one_in(2) ? FaultVerb::hold : FaultVerb::fail;
      if (!later.empty()) faults.push_back(at(second, random_.pick(later)));
      return faults;
    });
  }
}

// In each kind of work that the ends of the next ticks do, such as an autosave.
void Mutation::add_faults_in_saves(Blows& blows) {
  if (context_.corpus.rates.of(Topic::calls).tries == 0) return;
  executor_.go_to(way_);
  std::set<Feature> kinds;
  for (Tick left = longest_wait_for_a_save; left > 0 && !executor_.is_over(); --left) {
    executor_.step({});
    const std::vector<std::string> calls = calls_of_the_first(executor_);
    if (!calls.empty() && kinds.insert(feature_of_all(calls)).second)
      add_faults(blows, executor_.script(), calls);
  }
  restart(executor_);
}

// Another action may store a part of what the target has done, before a restart.
void Mutation::add_sequels(Blows& blows) {
  if (!executor_.game().rules().edge().restart) return;
  for (std::uint32_t verb = 0; verb < own_verbs(info_); ++verb) {
    for (const bool by_another : {false, true}) {
      const std::size_t calls = usual_calls(verb);
      if (calls == 0) continue;
      const Feature pair = combine(feature_of("sequel"), target_.verb, verb, by_another);
      const auto deal = [this, verb, by_another, pair, calls] {
        executor_.go_to(by_another ? in_company() : way_);
        const std::vector<Action> tries = rivals_first(verb, by_another);
        const bool is_cut = random_.one_in(4);
        const bool came_off = std::ranges::any_of(tries, [&](const Action& sequel) {
          return sequel.verb == verb && executor_.step({sequel});
        });
        context_.corpus.rates.note(came_off, Topic::comes_off, pair);
        if (!came_off) return;
        const Script longer = executor_.script();
        restart(executor_);
        if (!is_cut) return;
        const CallPoint point = random_.pick(points_in(calls));
        play_struck(longer, {fault_action(info_, FaultVerb::fail, point.call, point.after)});
        carry_on();
      };
      blows.push_back({pair, weight_of_a_sequel, deal, {pair}});
    }
  }
}

// The store may come to have it under both of its owners.
void Mutation::store_what_changed_hands() {
  const Action grasp = executor_.last_accepted(1).front().action;
  if (executor_.memory().last_yield == executor_.ticks() && names_a_thing(info_.verbs[grasp.verb]))
    try_each_use(thing_in(grasp, info_), grasp.player, [&] { restart(executor_); });
}

std::size_t Mutation::usual_calls(std::uint32_t verb) const {
  const Rate calls = context_.corpus.rates.of(Topic::calls, verb);
  return calls.tries == 0 ? 0 : (calls.hits + calls.tries - 1) / calls.tries;
}

// What a fault has left behind may show only when the player tries again, at the next write, or at
// the next start.
void Mutation::carry_on() {
  if (random_.one_in(2)) {
    const auto taste = [&](std::uint32_t verb) {
      return usual_calls(verb) == 0 ? 0.01
                                    : 1.05 - context_.corpus.rates.chance(Topic::moves_goods, verb);
    };
    for (int left = tries_to_store; left > 0; --left) {
      const Action action = generator_.guess(cause().player, taste).action;
      if (!generator_.shies_from(action) && executor_.step({action})) break;
    }
  }
  if (random_.one_in(2)) executor_.step({cause()});
  if (random_.one_in(3)) {
    for (const TimedAction& timed : last_deeds(way_, 4)) executor_.step({timed.action});
  }
  restart(executor_);
}

}  // namespace cairn::explore
