#include "harness/shrink/shrinker.hpp"
#include <cmath>
#include "harness/shrink/reduce.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {

Shrinker::Shrinker(const Kit& kit, Counterexample& best, const Where& where, Seeds seeds,
                   const TryTest& try_test)
    : Reducer(best.test.script),
      game_(kit, best.test.pack),
      found_(best),
      goal_(best.goal(where)),
      seeds_(seeds),
      try_test_(try_test) {
  if (goal_.deep && goal_.deep->only != "same_after_another_seed" &&
      goal_.deep->only != "same_with_suggestions")
    goal_.deep->thorough = !needs_no_fresh_process(goal_.deep->only);
}

// The dearer passes wait until the cheaper ones gain no more.
void Shrinker::run() {
  const Planner* planner = game_.kit().planner;
  const PathShrinker* paths = planner != nullptr ? planner->path_shrinker() : nullptr;
  for (Size before{SIZE_MAX, 0}; !stopped_ && best_.size() < before;) {
    before = best_.size();
    remove_the_obvious();
    if (paths != nullptr) {
      retrace(*paths, /*alone=*/true);
      remove_detours(*paths);
      retrace(*paths, /*alone=*/false);
    }
    merge_repeats();
    use_another_verb();
    straighten();
    remove_actions();
    remove_the_obvious();
    remove_time(/*keep_actions=*/false);
    if (best_.actions.size() < before.first && paths == nullptr) continue;
    remove_time(/*keep_actions=*/true);
    merge_players();
    spread_out();
    use_a_first_thing();
    use_a_lower_id();
    use_earlier_ids();
    remove_windows();
    act_earlier();
    remove_pairs();
    reorder();
    lower_together();
    simplify_arguments();
    // It may have been spread over more ticks.
    const auto is_stuck = [&] { return best_.size() >= before; };
    if (is_stuck()) remove_actions();  // A smaller amount may need less to pay it.
    if (is_stuck()) add_up_amounts();
    if (is_stuck()) spend_less();
    if (is_stuck()) be_luckier();
    if (is_stuck()) recombine();
  }
}

// Takes what was played, if that fails in the same way and is not larger than `most`.
bool Shrinker::try_play(std::function<void(TestRun&)> play, Size most) {
  const auto result =
      stopped_ ? std::nullopt : try_test_({game_, found_.test.start, std::move(play), goal_});
  stopped_ = !result;
  if (!result || !found_.fails_like(*result)) return false;
  Script played = result->script();
  if (played.size() > most) return false;
  best_ = std::move(played);
  found_.failure = *result->failure;
  std::tie(found_.rejected, found_.symptom, found_.past) =
      std::tie(result->rejected, result->symptom, result->past);
  return true;
}

bool Shrinker::try_script(const Script& script) {
  return try_play([&](TestRun& run) { run.follow(script, 0, with_spare(script.ticks)); },
                  best_.size());
}

// Where time passes by itself, a changed run may need a little longer to fail.
Tick Shrinker::with_spare(Tick ticks) const {
  const bool ends_idle = best_.actions.empty() || best_.actions.back().tick + 1 < best_.ticks;
  return !found_.deep && (ends_idle || game_.info().tick_ns > 0) ? ticks + 100 : ticks;
}

void Shrinker::remove_the_obvious() {
  remove_the_rejected();
  remove_the_beginning();
  keep_to_the_last_things();
  remove_large_parts();
  remove_by_kind();
}

void Shrinker::remove_the_rejected() {
  std::vector<std::uint32_t> rejected = found_.rejected;
  // A crash takes that list with it, so the run is played up to there.
  if (const std::string& property = found_.failure.property;
      (property == "crash" || property == "hang") && best_.actions.size() > 1 && !stopped_) {
    Goal goal = goal_;
    goal.lists_rejections = true;
    const auto play = [&](TestRun& run) { run.follow(best_, 0, best_.ticks - 1); };
    rejected = try_test_({game_, found_.test.start, play, goal}).value_or(TestResult()).rejected;
  }
  Script accepted{{}, best_.ticks};
  for (std::uint32_t i = 0; i < best_.actions.size(); ++i) {
    if (!std::ranges::binary_search(rejected, i)) accepted.actions.push_back(best_.actions[i]);
  }
  if (accepted.actions.size() < best_.actions.size()) try_script(accepted);
}

// A walk that comes back to where it was may begin anywhere, and chunks are tried only in line.
void Shrinker::remove_windows() {
  for (const std::int64_t length : {2, 4, 6, 3, 8}) {
    for (std::int64_t end = std::ssize(best_.actions) - 1; end >= length && !stopped_;
         end = std::min(end, std::ssize(best_.actions)) - 1) {
      const auto tick_of = [&](std::int64_t index) {
        return best_.actions[static_cast<std::size_t>(index)].tick;
      };
      if (tick_of(end - length) < tick_of(end))
        try_script(best_.without_time(tick_of(end - length), tick_of(end), false));
    }
  }
}

// Such as a step aside and the step back, or making a thing and using it up. In a short run any two
// may go, with or without the time between them; in a longer one, any two that are near.
void Shrinker::remove_pairs() {
  for (std::int64_t second = std::ssize(best_.actions) - 1; second > 0 && !stopped_; --second) {
    const bool is_short = best_.actions.size() <= 24;
    for (std::int64_t first = second - 1;
         first >= 0 && second < std::ssize(best_.actions) && (is_short || second - first < 8);
         --first) {
      const Tick begin = best_.actions[static_cast<std::size_t>(first)].tick;
      const Tick end = best_.actions[static_cast<std::size_t>(second)].tick;
      const Script apart{without(without(best_.actions, second, second + 1), first, first + 1),
                         best_.ticks};
      if (try_script(apart) ||
          (is_short && end > begin && try_script(best_.without_time(begin, end, false))))
        break;
    }
  }
}

void Shrinker::merge_players() {
  std::set<std::uint32_t> players{1};
  for (const TimedAction& timed : best_.actions) players.insert(timed.action.player);
  players.erase(0);
  for (auto from = players.rbegin(); from != players.rend(); ++from) {
    for (auto to = players.begin(); *to < *from && std::distance(players.begin(), to) < 4; ++to) {
      Script merged = best_;
      for (TimedAction& timed : merged.actions)
        timed.action.player = timed.action.player == *from ? *to : timed.action.player;
      if (try_script(merged)) break;
    }
  }
}

// Actions that still share a tick then do so for a reason. And an id can be followed only from an
// earlier tick.
void Shrinker::spread_out() {
  // So many of the last may stay together.
  for (const std::size_t together : {std::size_t{1}, std::size_t{2}, std::size_t{3}, SIZE_MAX}) {
    Script spread = best_;
    Tick last = -1;
    bool any_moved = false;
    for (std::size_t i = 0; i < spread.actions.size(); ++i) {
      const bool strikes_the_last = i > 0 && best_.actions[i - 1].tick == best_.actions[i].tick &&
                                    best_.actions[i].action.verb >= own_verbs(game_.info());
      const bool stays =
          strikes_the_last || (spread.actions.size() - i < together && i > 0 &&
                               best_.actions[i - 1].tick == best_.actions.back().tick);
      last = stays ? last : std::max(best_.actions[i].tick, last + 1);
      any_moved = std::exchange(spread.actions[i].tick, last) != last || any_moved;
    }
    spread.ticks = std::max(spread.ticks, last + 1);
    if (!any_moved ||
        try_play([&](TestRun& run) { run.follow(spread, 0, with_spare(spread.ticks)); },
                 {best_.actions.size(), Session::no_limit}))
      return;
  }
}

// Gives an action the arguments of its player's next of the kind, which then goes: a turn taken
// early often comes to the same, by sliding along a wall.
void Shrinker::act_earlier() {
  for (std::size_t index = 0; index < best_.actions.size() && !stopped_;) {
    Script script = best_;
    const auto first = script.actions.begin() + static_cast<std::ptrdiff_t>(index);
    const auto next = std::find_if(first + 1, script.actions.end(), [&](const TimedAction& each) {
      return each.action.player == first->action.player && each.action.verb == first->action.verb;
    });
    const bool has_next = next != script.actions.end();
    if (has_next) {
      *first = {first->tick, next->action, next->origins};
      script.actions.erase(next);
    }
    if (!has_next || !try_script(script)) ++index;
  }
}

// In another order a short run may fail sooner: what is bought twice and then sold twice can be
// bought and sold in turn. Each verb first takes its things in the order in which they came.
void Shrinker::reorder() {
  if (best_.actions.size() > 12) return;
  const auto swap_deeds = [](TimedAction& one, TimedAction& other) {
    std::swap(one, other);
    std::swap(one.tick, other.tick);
  };
  Script sorted = best_;
  for (auto first = sorted.actions.begin(); first != sorted.actions.end(); ++first) {
    for (auto later = first + 1; later != sorted.actions.end(); ++later) {
      if (later->action.verb == first->action.verb && later->origins < first->origins)
        swap_deeds(*first, *later);
    }
  }
  for (std::size_t second = 1; second < sorted.actions.size(); ++second) {
    Script script = sorted;
    swap_deeds(script.actions[second - 1], script.actions[second]);
    if (try_play([&](TestRun& run) { run.follow(script, 0, with_spare(script.ticks)); },
                 {script.actions.size() - 1, Session::no_limit}))
      return;
  }
}

void Shrinker::simplify_arguments() {
  for (std::size_t index = 0; index < best_.actions.size() && !stopped_; ++index) {
    if (best_.actions[index].action.verb >= own_verbs(game_.info())) continue;
    const std::vector<Argument>& arguments =
        game_.info().verbs[best_.actions[index].action.verb].args;
    for (std::size_t place = 0; place < arguments.size() && index < best_.actions.size(); ++place) {
      arguments[place].is_text() ? simplify_text(index, place, arguments[place])
                                 : simplify_number(index, place, arguments[place]);
    }
  }
}

void Shrinker::simplify_number(std::size_t index, std::size_t place, const Argument& argument) {
  const std::int64_t number = best_.actions[index].action.numbers.at(place);
  const std::int64_t rounded =
      std::bit_cast<std::int64_t>(std::round(best_.actions[index].action.real(place)));
  const auto try_number = [&](std::int64_t simpler) {
    if (index >= best_.actions.size() || simpler == best_.actions[index].action.numbers.at(place))
      return false;
    Script script = best_;
    script.actions[index].action.numbers.at(place) = simpler;
    script.actions[index].origins.at(place) = 0;
    return try_script(script);
  };
  if (try_number(0) || (argument.kind == ArgumentKind::real && try_number(rounded))) return;
  // Half of a signed amount is a shorter step, which is no easier to read.
  if (argument.kind != ArgumentKind::integer || argument.min < 0) return;
  const std::size_t actions = best_.actions.size();
  for (std::int64_t half = number / 2;
       half != 0 && try_number(half) && best_.actions.size() == actions;)
    half /= 2;
}

void Shrinker::simplify_text(std::size_t index, std::size_t place, const Argument& argument) {
  const std::string text(best_.actions[index].action.text(place));
  const auto try_text = [&](std::string simpler) {
    if (index >= best_.actions.size()) return false;
    Script script = best_;
    script.actions[index].action.set_text(place, std::move(simpler));
    return try_script(script);
  };
  if (text.empty() || try_text("") || argument.kind != ArgumentKind::json) return;
  List elements = parse_json(text, argument.name).list();
  remove_chunks([&] { return std::ssize(elements); }, 1, stopped_,
                [&](std::int64_t begin, std::int64_t end) {
                  if (try_text(to_json(without(elements, begin, end))))
                    elements = without(elements, begin, end);
                });
}

}  // namespace cairn
