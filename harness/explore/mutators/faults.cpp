// The mutator that strikes a target with faults. Real bugs of this kind are small, so it tries each
// fault point with one fault, what that leads to with a second, and other actions beside it.
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/chaos.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_calls_struck = 12;
constexpr Tick longest_wait_for_a_save = 64;
constexpr std::size_t most_known_neighbours = 16;
constexpr std::size_t most_contenders = 3;

struct CallPoint {
  std::int64_t call = 1;
  bool after = false;
};

// The places of the calls of the last tick's first action, or with no action of its end.
std::vector<std::string> calls_of_the_first(const Executor& executor) {
  const auto& places = executor.run().last_events().calls.places;
  return places.empty() ? std::vector<std::string>() : places.front();
}

// Before each call and after it. Of many calls, the last ones.
std::vector<CallPoint> points_in(std::size_t calls, std::size_t first = 0) {
  std::vector<CallPoint> points;
  for (std::size_t call = std::max(first, calls - std::min(calls, most_calls_struck)); call < calls;
       ++call) {
    for (const bool after : {false, true})
      points.push_back({static_cast<std::int64_t>(call) + 1, after});
  }
  return points;
}

// For those that the end of a tick makes, as in an autosave. False if none come soon.
bool wait_for_calls(const Context& context) {
  Executor& executor = context.executor;
  for (Tick left = context.corpus.rates.of(Topic::calls).tries > 0 ? longest_wait_for_a_save : 0;
       left > 0 && !executor.is_over(); --left) {
    executor.step({});
    if (!calls_of_the_first(executor).empty()) return true;
  }
  return false;
}

}  // namespace

// A turn may end before all is tried, so the parts come in any order.
void Mutation::strike() {
  executor_.go_to(way_);
  restart(executor_);
  carry_on(cause());
  std::vector parts{&Mutation::strike_alone, &Mutation::strike_the_next_save, &Mutation::contend};
  shuffle(parts, random_);
  for (const auto part : parts) (this->*part)();
  strike_beside_others();
}

void Mutation::strike_alone() { sweep(way_); }

void Mutation::strike_the_next_save() {
  executor_.go_to(way_);
  if (!wait_for_calls(context_)) return;
  const Script saved = executor_.script();
  restart(executor_);
  sweep(saved);
}

// The likeliest rivals: the target itself, by anyone, and what its player has done on the way.
void Mutation::contend() {
  if (!executor_.game().rules().edge().concurrent) return;
  std::vector<Action> rivals{cause()};
  const auto add = [&](const Action& rival) {
    if (!contains(rivals, rival) && rival.verb < own_verbs(info_)) rivals.push_back(rival);
  };
  const auto& cast = executor_.cast().players;
  for (const std::uint32_t player : std::span(cast).first(std::min(cast.size(), most_contenders))) {
    Action same = cause();
    same.player = player;
    add(same);
  }
  for (const TimedAction& timed : last_deeds(way_, 4)) add(timed.action);
  for (const Action& rival : rivals) {
    if (!executor_.has_ended() && !generator_.shies_from(rival)) overlap(way_, rival);
  }
}

void Mutation::strike_beside_others() {
  const Edge edge = executor_.game().rules().edge();
  if (executor_.has_ended()) return;
  const Script way = in_company();
  if (const std::uint32_t other = generator_.other_than(players_.front());
      !contains(players_, other))
    players_.push_back(other);
  executor_.go_to(until(way, way.actions.back().tick));
  std::vector<Action> rivals;
  for (const std::uint32_t player : players_)
    std::ranges::move(neighbours(player), std::back_inserter(rivals));
  shuffle(rivals, random_);
  for (const Action& rival : rivals) {
    if (executor_.has_ended() || generator_.shies_from(rival)) continue;
    if (edge.concurrent) overlap(way, rival);
    if (!edge.restart) continue;
    // It may store a part of what the target has done.
    executor_.go_to(way);
    if (!executor_.step({rival}) || calls_of_the_first(executor_).empty()) continue;
    const Script longer = executor_.script();
    restart(executor_);
    if (edge.durable != std::vector<std::string>{"*"} && random_.one_in(2)) sweep(longer);
  }
}

// Each fault at each point of the way's last tick.
void Mutation::sweep(const Script& way) {
  const Script before = until(way, way.ticks - 1);
  std::vector<Action> struck;
  if (way.actions.back().tick == before.ticks) struck.push_back(way.actions.back().action);
  const bool can_restart = executor_.game().rules().edge().restart;
  const auto try_with = [&](std::vector<Action> faults) {
    executor_.go_to(before);
    if (!faults.empty() && fault_verb_of(faults.back(), info_.verbs) == FaultVerb::hold)
      faults.push_back(fault_action(info_, FaultVerb::restart));
    faults.insert(faults.begin(), struck.begin(), struck.end());
    executor_.step(std::move(faults));
    return calls_of_the_first(executor_).size();
  };
  const auto at = [&](FaultVerb verb, CallPoint point) {
    return fault_action(info_, verb, point.call, point.after);
  };
  const std::size_t calls = try_with({});
  std::vector<std::pair<Action, CallPoint>> seconds;
  for (const CallPoint point : points_in(calls)) {
    const Action failure = at(FaultVerb::fail, point);
    for (const CallPoint later :
         points_in(try_with({failure}), static_cast<std::size_t>(point.call)))
      seconds.emplace_back(failure, later);
    carry_on(way.actions.back().action);
    // Between two calls, one cut is as good as the other.
    if (!can_restart || !point.after) continue;
    try_with({at(FaultVerb::hold, point)});
    carry_on(way.actions.back().action);
  }
  shuffle(seconds, random_);
  seconds.resize(std::min(seconds.size(), 2 * calls));
  for (const auto& [failure, point] : seconds) {
    try_with(
        {failure, at(can_restart && random_.one_in(2) ? FaultVerb::hold : FaultVerb::fail, point)});
    carry_on(way.actions.back().action);
  }
}

// What a fault has left behind may show only when the player tries again, or at the next start.
void Mutation::carry_on(const Action& struck) {
  if (random_.one_in(2)) executor_.step({struck});
  if (random_.one_in(3)) {
    for (const TimedAction& timed : last_deeds(way_, 4)) executor_.step({timed.action});
  }
  restart(executor_);
}

// The target is held at each point while the rival plays, and then the other way round.
void Mutation::overlap(const Script& way, const Action& rival) {
  const Script before = until(way, way.actions.back().tick);
  const Action& target = way.actions.back().action;
  for (const auto& [first, second] : {std::pair(target, rival), std::pair(rival, target)}) {
    executor_.go_to(before);
    if (!executor_.step({first})) return;
    std::vector<CallPoint> points = points_in(calls_of_the_first(executor_).size());
    // Between two calls, one hold is as good as the other.
    std::erase_if(points, [](CallPoint point) { return !point.after && point.call > 1; });
    shuffle(points, random_);
    for (const CallPoint point : points) {
      executor_.go_to(before);
      executor_.step({first, fault_action(info_, FaultVerb::hold, point.call, point.after)});
      const bool is_accepted = executor_.step({second});
      if (rival == target && random_.one_in(2)) wait_for_calls(context_);
      if (random_.one_in(3)) restart(executor_);
      release_all(executor_);
      restart(executor_);
      if (!is_accepted && random_.one_in(2)) break;
    }
    if (rival == target) return;
  }
}

// The usual rivals, and the last actions of other targets.
std::vector<Action> Mutation::neighbours(std::uint32_t player) {
  std::vector<Action> all;
  std::vector<Entry> known = context_.corpus.landmarks(target_family);
  shuffle(known, random_);
  known.resize(std::min(known.size(), most_known_neighbours));
  for (const Entry& entry : known) {
    const Script script = entry.script();
    if (!script.actions.empty() && script.actions.back().action.player == player)
      all.push_back(script.actions.back().in_run_with(executor_.run().origins()));
  }
  for (Guess& guess : rivals(player)) {
    if (!contains(all, guess.action)) all.push_back(std::move(guess.action));
  }
  return all;
}

}  // namespace cairn::explore
