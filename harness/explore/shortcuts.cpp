#include "harness/explore/shortcuts.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include "harness/explore/executor.hpp"
#include "harness/explore/generator/arguments.hpp"
#include "harness/shrink/reduce.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t least_actions = 12;
constexpr Tick most_ticks_studied = 6'000;  // With a look at each.
constexpr std::size_t most_cuts = 24;
constexpr Tick longest_kept_pause = 16;  // Between two deeds at one place.
constexpr Tick spare_ticks = 150;
constexpr int most_vain_tries = 32;  // Of errands, before the first that fails.

// A body that an action names. In another run it may be elsewhere, or have another id.
struct Aim {
  Feature family = 0;
  Feature name = 0;  // Zero unless it was there from the start.
  double distance = 0;
  CAIRN_FIELDS(family, name, distance)
};

// What was done in one tick, and where.
struct Errand {
  Tick tick = 0;
  std::map<std::uint32_t, Cell> places{};  // By player.
  std::optional<Aim> aim{};
  Tick pause = 0;  // Before it.
  bool yields = false;
  CAIRN_FIELDS(tick, places, aim, pause, yields)
};

struct Study {
  std::vector<Feature> holdings{};  // Before each tick.
  // The ticks in which goods moved, and whether the failure names any of their kinds.
  std::map<Tick, bool> moves{};
  std::optional<Gait> gait{};
  Map map{};
  std::vector<Errand> errands{};
  CAIRN_FIELDS(holdings, moves, gait, map, errands)
};

Feature sum_of(const Stock& stock) {
  Feature sum = 0;
  for (const auto& [holder, lots] : stock.holders()) {
    for (const Lot& lot : lots)
      sum += combine(feature_of(holder), feature_of(lot.likeness), lot.count);
  }
  return sum;
}

std::span<const TimedAction> actions_at(const Script& script, Tick tick) {
  return {std::ranges::lower_bound(script.actions, tick, {}, &TimedAction::tick),
          std::ranges::upper_bound(script.actions, tick, {}, &TimedAction::tick)};
}

std::vector<Body> bodies_around(std::uint32_t player, Ground& ground, const Gait& gait) {
  return gait.has_axes() && gait.locators.contains(player)
             ? bodies_in(ground.view(player), gait.locators.at(player), ground.run().info())
             : std::vector<Body>();
}

double distance_to(const Body& body, std::uint32_t player, Ground& ground, const Gait& gait) {
  const Point own = gait.locators.at(player).point_in(ground.view(player)).value_or(Point());
  return (body.at - own).length();
}

std::optional<Aim> aim_of(std::span<const TimedAction> actions, Executor& executor,
                          const Gait& gait, const std::vector<Body>& first_bodies) {
  if (actions.size() != 1) return std::nullopt;
  const Action& action = actions.front().action;
  const Value thing = thing_in(action, executor.info());
  if (thing.is_null()) return std::nullopt;
  for (const Body& body : bodies_around(action.player, executor, gait)) {
    if (!body.ids.empty() && body.ids.front() == thing)
      return Aim{body.family,
                 find_by(first_bodies, &Body::name, body.name) != nullptr ? body.name : 0,
                 distance_to(body, action.player, executor, gait)};
  }
  return std::nullopt;
}

// Plays one tick. A step is a deed too if it fights or unlocks.
void study_tick(Executor& executor, const Script& script, Tick tick, Errand& next, Study& study) {
  Gait& gait = *study.gait;
  const std::span<const TimedAction> actions = actions_at(script, tick);
  std::map<std::uint32_t, Cell> places;
  for (const TimedAction& timed : actions) {
    if (const auto cell = gait.cell_of(timed.action.player, executor.view(timed.action.player)))
      places[timed.action.player] = *cell;
  }
  const Value before = actions.size() == 1 ? executor.view(actions[0].action.player) : Value();
  const std::size_t first = executor.run().script().actions.size();
  executor.run().follow(script, tick, tick + 1);
  next.places.clear();
  bool is_a_deed = false;
  for (std::size_t i = 0; i < actions.size(); ++i) {
    const Action& action = actions[i].action;
    if (executor.run().was_rejected(first + i)) continue;
    const auto from = places.find(action.player);
    const auto to = from != places.end() && !executor.is_final()
                        ? gait.cell_of(action.player, executor.view(action.player))
                        : std::nullopt;
    const auto way = std::ranges::find_if(gait.ways, [&](Way each) {
      return each.action.player = action.player, each.action == action;
    });
    if (to && way != gait.ways.end() && *to != from->second && !gait.is_continuous())
      study.map.note_passage(
          gait, {from->second, *to, static_cast<std::size_t>(way - gait.ways.begin())});
    if (to) study.map.note_cell(gait, *to);
    if (to && gait.is_a_step(action.verb) && (gait.is_continuous() || *to != from->second)) {
      next.pause = next.pause > longest_kept_pause && !gait.is_continuous() ? next.pause : 0;
      continue;
    }
    if (to && actions.size() == 1 && !gait.is_a_step(action.verb))
      gait.learn_floors(action.player, before, executor.view(action.player));
    if (from != places.end()) next.places.insert(*from);
    is_a_deed = true;
  }
  const bool yields = executor.memory().last_yield == executor.ticks();
  if (!is_a_deed && yields && !study.errands.empty() && study.errands.back().tick + 2 >= tick)
    study.errands.back().yields = true;
  if (!is_a_deed) {
    next.pause += actions.empty() ? 1 : 0;
    return;
  }
  std::tie(next.tick, next.yields) = std::pair(tick, yields);
  study.errands.push_back(std::exchange(next, {}));
}

// It sends what it has before the last tick, in which the game may crash.
void study_run(const LoadedGame& game, const Counterexample& found, const SendMessage& send) {
  const TestCase& test = found.test;
  Goal goal{.invariants = Invariants::of_goods, .most_ticks = INT32_MAX, .cast = {{}, {}}};
  for (const TimedAction& timed : boost::adaptors::reverse(test.script.actions)) {
    if (!contains(goal.cast.players, timed.action.player))
      goal.cast.players.push_back(timed.action.player);
  }
  Corpus corpus;
  Reach reach;
  FuzzRandom random(0);
  Executor executor(game, {0, test.start.seed, test.start.setup, test.start.rules}, goal, corpus,
                    reach, {[] {}, [] {}});
  Study study;
  for (Tick tick = 0; tick + 1 < test.script.ticks && !executor.is_final(); ++tick) {
    study.holdings.push_back(executor.stock() != nullptr ? sum_of(*executor.stock()) : 0);
    executor.run().follow(test.script, tick, tick + 1);
    if (executor.stock() == nullptr) continue;
    for (const LotChange& change : executor.stock()->changes())
      study.moves[tick] |= found.failure.detail.find(change.lot.goods.kind) != std::string::npos;
  }
  send(study);
  if (test.script.ticks > most_ticks_studied) return;
  for (const Tick arrival : {Tick{0}, test.script.actions.front().tick + 1}) {
    executor.go_to(until(test.script, arrival));
    if (!study.gait) study.gait = find_gait(executor, random);
  }
  if (!study.gait) return;
  executor.go_to({});
  Errand next;
  const std::vector<Body> first_bodies = bodies_around(goal.cast.leader(), executor, *study.gait);
  for (Tick tick = 0; !executor.is_final(); ++tick) {
    next.aim = aim_of(actions_at(test.script, tick), executor, *study.gait, first_bodies);
    if (tick + 1 == test.script.ticks) break;
    study_tick(executor, test.script, tick, next, study);
  }
  std::tie(next.tick, next.yields) = std::pair(test.script.ticks - 1, true);
  for (const std::uint32_t player : goal.cast.players) {
    const auto cell = study.gait->cell_of(player, executor.view(player));
    const bool acts = std::ranges::any_of(
        actions_at(test.script, next.tick),
        [&](const TimedAction& timed) { return timed.action.player == player; });
    if (cell &&
        (acts || (actions_at(test.script, next.tick).empty() && study.gait->is_continuous())))
      next.places[player] = *cell;
  }
  study.errands.push_back(next);
  send(study);
}

class PlainGround final : public Ground {
 public:
  explicit PlainGround(TestRun& run) : run_(run) {}

  TestRun& run() override { return run_; }
  const Value& view(std::uint32_t player) override {
    const Driver& driver = run_.session().driver();
    if (std::exchange(saved_at_, run_.ticks()) != run_.ticks()) driver.save_over(state_);
    return state_.is_null() ? view_ = driver.observe(player) : state_;
  }
  bool is_over() const override { return run_.over(); }

 private:
  TestRun& run_;
  Tick saved_at_ = -1;
  Value state_;
  Value view_;
};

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

  // Up to the same body, or else the newest of its family, as near as it was. It gives its id.
  Value approach(const Aim& aim, std::uint32_t player, Ground& ground, Walker& walker) const {
    const Gait& gait = *study_.gait;
    Value id;
    walker.walk({player}, [&]() -> std::optional<Cell> {
      const std::vector<Body> bodies = bodies_around(player, ground, gait);
      const auto body = std::find_if(bodies.rbegin(), bodies.rend(), [&](const Body& each) {
        return aim.name != 0 ? each.name == aim.name
                             : each.family == aim.family && !each.ids.empty();
      });
      const std::optional<Cell> here = walker.cell_of(player);
      if (body == bodies.rend() || !here) return std::nullopt;
      id = body->ids.front();
      return distance_to(*body, player, ground, gait) <= std::max(aim.distance, gait.cell)
                 ? here
                 : gait.cell_at(here->area, body->at);
    });
    return id;
  }

  void run_errand(const Errand& errand, Ground& ground, Walker& walker) const {
    TestRun& run = ground.run();
    const Tick began = run.ticks();
    const std::span<const TimedAction> actions = actions_at(model_, errand.tick);
    const Value id =
        errand.aim ? approach(*errand.aim, actions.front().action.player, ground, walker) : Value();
    for (const auto& [player, cell] : errand.places) {
      if (!errand.aim && !run.over()) walker.walk({player}, cell);
    }
    run.play_all(std::vector<std::vector<Action>>(
        static_cast<std::size_t>(std::max<Tick>(errand.pause - (run.ticks() - began), 0))));
    if (id.is_null()) return run.follow(model_, errand.tick, errand.tick + 1);
    const Action& action = actions.front().action;
    run.play_all({{aimed_at(id, action, game_.info().verbs[action.verb])}});
  }

  // If they still fail, they take the place of the errands.
  bool try_errands(std::vector<Errand> errands) {
    if (vain_tries_left_ == 0) return false;
    const bool fails = try_play([&](TestRun& run) {
      PlainGround ground(run);
      Map map = study_.map;
      Walker walker(ground, *study_.gait, map);
      for (const Errand& errand : errands) {
        if (!run.over()) run_errand(errand, ground, walker);
      }
      run.play_all(std::vector<std::vector<Action>>(game_.info().tick_ns > 0 ? spare_ticks : 0));
    });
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

  // First with only what has moved the goods in question, or any, and the blows that led up to it.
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
    if (!try_only([&](const Errand& errand) {
          return errand.yields && !moves_other_goods(errand.tick);
        }) &&
        !try_only([&](const Errand& errand) {
          return does(errand, [&](const Action& action) { return contains(useful, action); });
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
