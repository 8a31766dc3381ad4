#include "harness/explore/shortcuts/shortcuts.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/shortcuts/errands.hpp"
#include "harness/shrink/reduce.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t least_actions = 12;
constexpr std::size_t most_cuts = 24;
constexpr int most_vain_tries = 32;  // Of errands, before the first that fails.

class Shortcuts {
 public:
  Shortcuts(const LoadedGame& game, const Study& study, Counterexample& best, Goal goal,
            const TryTest& try_test)
      : game_(game),
        study_(study),
        best_(best),
        model_(best.test.script),
        goal_(std::move(goal)),
        try_test_(try_test) {}

  void run() {
    if (study_.gait) walk_straight();
    if (best_.test.script.size() == model_.size()) cut_round_trips();
  }

 private:
  bool try_play(std::function<void(TestRun&)> play) {
    const auto result =
        stopped_ ? std::nullopt : try_test_({game_, best_.test.start, std::move(play), goal_});
    stopped_ = !result;
    if (!result || !best_.fails_like(*result)) return false;
    if (result->script().size() < best_.test.script.size())
      best_ = Counterexample::of(best_.test.pack, best_.test.start, *result, best_.goal());
    return true;
  }

  bool moves_other_goods(Tick tick) const {
    return study_.moves.contains(tick) && !study_.moves.at(tick);
  }

  // From the back, each as long as it can be.
  void cut_round_trips() {
    Script script = model_;
    if (Script fewer = script; std::erase_if(fewer.actions,
                                             [&](const TimedAction& timed) {
                                               return moves_other_goods(timed.tick);
                                             }) > 0 &&
                               try_play([&](TestRun& run) { run.follow(fewer, 0, fewer.ticks); }))
      script = fewer;
    std::size_t cuts = 0;
    for (Tick end = std::ssize(study_.holdings) - 1; end > 0 && cuts < most_cuts && !stopped_;
         --end) {
      const Tick begin =
          std::ranges::find(study_.holdings, study_.holdings[static_cast<std::size_t>(end)]) -
          study_.holdings.begin();
      if (end - begin < std::max<Tick>(4, model_.ticks / 64)) continue;
      const Script shorter = script.without_time(begin, end, false);
      ++cuts;
      if (try_play([&](TestRun& run) { run.follow(shorter, 0, shorter.ticks); })) script = shorter;
      end = begin + 1;
    }
  }

  // If they still fail, they take the place of the errands.
  bool try_errands(std::vector<Errand> errands) {
    if (vain_tries_left_ == 0) return false;
    const bool fails =
        try_play([&](TestRun& run) { run_errands(run, errands, model_, *study_.gait, map_); });
    vain_tries_left_ = fails ? INT32_MAX : vain_tries_left_ - 1;
    if (fails) errands_ = std::move(errands);
    return fails;
  }

  // Also each where the player stands, unless it is aimed at something.
  bool try_only(const std::function<bool(const Errand&)>& stays) {
    std::vector<Errand> fewer = errands_;
    std::erase_if(fewer, [&](const Errand& errand) {
      return errand.tick != errands_.back().tick && !stays(errand);
    });
    std::vector<Errand> on_the_spot = fewer;
    for (Errand& errand : on_the_spot) errand.places.clear();
    return try_errands(on_the_spot) || try_errands(fewer);
  }

  Value thing_of(const Errand& errand) const {
    const std::span<const TimedAction> actions = actions_at(model_, errand.tick);
    return actions.empty() ? Value() : thing_in(actions.back().action, game_.info());
  }

  // First with only what has moved goods by the thing that is named last, or the goods in question,
  // or any, and the blows that led up to it.
  void walk_straight() {
    std::vector<Action> useful;
    for (const Errand& errand : errands_) {
      for (const TimedAction& timed :
           errand.yields ? actions_at(model_, errand.tick) : std::span<const TimedAction>())
        useful.push_back(timed.action);
    }
    const auto does = [&](const Errand& errand, const std::function<bool(const Action&)>& it) {
      return std::ranges::any_of(actions_at(model_, errand.tick), it, &TimedAction::action);
    };
    const Value last_thing = thing_of(errands_.back());
    if (!try_only([&](const Errand& errand) {
          return errand.yields && !last_thing.is_null() && thing_of(errand) == last_thing;
        }) &&
        !try_only([&](const Errand& errand) {
          return errand.yields && !moves_other_goods(errand.tick);
        }) &&
        !try_only([&](const Errand& errand) {
          return errand.yields ||
                 does(errand, [&](const Action& action) { return contains(useful, action); });
        }))
      try_errands(errands_);
    for (std::uint32_t verb = 0; verb < own_verbs(game_.info()); ++verb) {
      std::vector<Errand> fewer = errands_;
      if (std::erase_if(fewer, [&](const Errand& errand) {
            return errand.tick != errands_.back().tick &&
                   does(errand, [&](const Action& action) { return action.verb == verb; });
          }) > 0)
        try_errands(fewer);
    }
    remove_chunks(
        [&] { return std::ssize(errands_) - 1; }, 1, stopped_,
        [&](std::int64_t begin, std::int64_t end) { try_errands(without(errands_, begin, end)); });
    try_only([](const Errand& /*errand*/) { return true; });
  }

  const LoadedGame& game_;
  const Study& study_;
  Counterexample& best_;
  Script model_;
  std::vector<Errand> errands_ = study_.errands;
  Map map_ = study_.map;
  int vain_tries_left_ = most_vain_tries;
  Goal goal_;
  const TryTest& try_test_;
  bool stopped_ = false;
};

}  // namespace

Simplify shortcuts_for(const Kit& kit, Counterexample& found, const Where& where,
                       const WorkerOptions& workers) {
  const bool has_own_ways = kit.planner != nullptr && kit.planner->path_shrinker() != nullptr;
  if (found.test.script.actions.size() < least_actions || found.failure.property == "hang" ||
      found.deep || has_own_ways)
    return {};
  found = shrink_roughly(kit, found, where, workers);
  if (found.test.script.actions.size() < least_actions) return {};
  const LoadedGame game(kit, found.test.pack);
  // Whatever goes wrong here only leaves less to go by.
  const JobResult job = run_job(with_a_journal(workers),
                                [&](const SendMessage& send) { study_run(game, found, send); });
  if (job.messages.empty()) return {};
  return [game, where, study = job.messages.back().as<Study>()](Counterexample& best,
                                                                const TryTest& try_test) {
    Goal goal = best.goal(where);
    goal.most_ticks = INT32_MAX;
    Shortcuts(game, study, best, std::move(goal), try_test).run();
  };
}

}  // namespace cairn::explore
