#include "harness/explore/shortcuts/study.hpp"

#include <boost/range/adaptor/reversed.hpp>

#include "harness/explore/executor.hpp"
#include "harness/explore/generator/arguments.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr Tick most_ticks_studied = 6'000;  // With a look at each.
constexpr int most_awaited = 32;
constexpr std::uint64_t least_telling_amount = 5;
constexpr Tick longest_kept_pause = 16;  // Between two deeds at one place.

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
                 distance_to(body, action.player, executor, gait), body.traits};
  }
  return std::nullopt;
}

std::optional<WholeAmount> whole_amount_in(std::span<const TimedAction> actions,
                                           const Executor& executor) {
  if (actions.size() != 1 || executor.stock() == nullptr) return std::nullopt;
  const Action& action = actions.front().action;
  const std::vector<Argument>& arguments = executor.info().verbs[action.verb].args;
  for (const auto& [holder, lots] : executor.stock()->holders()) {
    if (!executor.observer().owners.owns(action.player, holder)) continue;
    for (std::uint32_t place = 0; place < arguments.size(); ++place) {
      const Lot* lot =
          find_by(lots, &Lot::count, static_cast<std::uint64_t>(action.numbers.at(place)));
      if (lot != nullptr && lot->count >= least_telling_amount &&
          arguments[place].kind == ArgumentKind::integer)
        return WholeAmount{place, holder, lot->likeness};
    }
  }
  return std::nullopt;
}

struct Standing {
  std::optional<Cell> cell;
  std::uint64_t goods = 0;
};

std::map<std::uint32_t, Standing> standings_in(Executor& executor, const Gait& gait) {
  std::map<std::uint32_t, Standing> all;
  for (const auto& [player, locator] : gait.locators) {
    all[player].cell = gait.cell_of(player, executor.view(player));
    for (const Lot& lot : executor.lots_of(player)) all[player].goods += lot.count;
  }
  return all;
}

// With the places of those who have gained or lost.
Errand awaited(Tick tick, const std::map<std::uint32_t, Standing>& before, Executor& executor,
               const Gait& gait) {
  Errand errand{.tick = tick, .yields = true, .is_awaited = true};
  for (const auto& [player, now] : standings_in(executor, gait)) {
    const Standing& then = before.at(player);
    const std::optional<Cell>& cell = gait.is_continuous() ? then.cell : now.cell;
    if (cell && now.goods != then.goods) errand.places[player] = *cell;
  }
  return errand;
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
  const bool may_be_awaited =
      study.moves.contains(tick) &&
      std::ranges::count(study.errands, true, &Errand::is_awaited) < most_awaited;
  const auto standings =
      may_be_awaited ? standings_in(executor, gait) : std::map<std::uint32_t, Standing>();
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
  else if (!is_a_deed && may_be_awaited && !executor.is_final())
    study.errands.push_back(awaited(tick, standings, executor, gait));
  if (!is_a_deed) {
    next.pause += actions.empty() ? 1 : 0;
    return;
  }
  std::tie(next.tick, next.yields) = std::pair(tick, yields);
  study.errands.push_back(std::exchange(next, {}));
}

// What yields nothing, and is soon done again, was a try at that.
std::vector<Errand> with_tries_joined(const std::vector<Errand>& errands, const Script& script) {
  std::vector<Errand> joined;
  for (Errand errand : errands) {
    const Errand* last = joined.empty() ? nullptr : &joined.back();
    if (last != nullptr && !last->yields && errand.tick - last->tick <= longest_kept_pause &&
        (errand.aim || errand.places == last->places) &&
        std::ranges::equal(actions_at(script, last->tick), actions_at(script, errand.tick), {},
                           &TimedAction::action, &TimedAction::action)) {
      errand.tries = last->tries + 1;
      errand.beat = std::exchange(errand.pause, last->pause);
      joined.pop_back();
    }
    joined.push_back(std::move(errand));
  }
  return joined;
}

}  // namespace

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
    study.holdings.push_back(holdings_in(executor.run()));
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
    next.whole = whole_amount_in(actions_at(test.script, tick), executor);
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
  study.errands = with_tries_joined(study.errands, test.script);
  send(study);
}

Feature holdings_in(const TestRun& run) {
  Feature sum = 0;
  if (run.checks().stock() == nullptr) return sum;
  for (const auto& [holder, lots] : run.checks().stock()->holders()) {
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

}  // namespace cairn::explore
