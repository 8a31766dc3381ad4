#include "harness/explore/mutators/mutators.hpp"

#include <bit>
#include <boost/range/adaptor/reversed.hpp>

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/variants.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr Tick longest_replay = 128;
constexpr std::size_t longest_prelude = 12;
constexpr int most_to_fill = 160;
constexpr int most_vain_tries = 12;  // In a row.
constexpr Tick least_timer_in_a_state = 32;
constexpr Tick longest_wait = 8'192;
constexpr Tick ticks_between_looks = 128;
constexpr int most_blind_blows = 64;
constexpr int most_repairs = 8;
constexpr int splices = 6;
constexpr std::size_t few_players = 4;
constexpr std::size_t most_understudies = 64;

// The follower does the same as the leader, in the same tick, wherever `follows` says so.
Script with_a_follower(const Script& script, std::uint32_t leader, std::uint32_t follower,
                       const std::function<bool(const TimedAction&)>& follows) {
  Script doubled{{}, script.ticks};
  for (const TimedAction& timed : script.actions) {
    doubled.actions.push_back(timed);
    if (timed.action.player == leader && follows(timed))
      doubled.actions.emplace_back(timed).action.player = follower;
  }
  return doubled;
}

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

// Its last tick as it is, and all before with repairs.
void imitate_together(const Context& context, const Script& script) {
  const Tick last = script.actions.back().tick;
  imitate(context, until(script, last));
  context.executor.follow(script, last);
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
// after a cooldown.
void repeat_round(const Context& context, std::vector<TimedAction> round, int most) {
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
  for (int done = 0; done < most && misses < patience && !executor.is_over();) {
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

Mutation::Mutation(const Context& context, const News& target)
    : context_(context),
      executor_(context.executor),
      generator_(context.generator),
      random_(context.random),
      info_(executor_.info()),
      target_(target),
      way_(executor_.script()),
      yields_(executor_.memory().last_yield == way_.ticks) {
  const std::vector<TimedAction> deeds = last_deeds(way_, 4);
  for (const TimedAction& timed : boost::adaptors::reverse(deeds)) {
    if (!contains(players_, timed.action.player)) players_.push_back(timed.action.player);
  }
}

void Mutation::apply(Strategy mutator) {
  constexpr std::array mutators{
      &Mutation::race,   &Mutation::interrupt,     &Mutation::again, &Mutation::vary_values,
      &Mutation::repeat, &Mutation::fill,          &Mutation::wait,  &Mutation::add_a_partner,
      &Mutation::splice, &Mutation::try_constants, &Mutation::strike};
  if (way_.actions.empty()) return;
  generator_.change_temper();
  (this->*mutators.at(static_cast<std::size_t>(mutator) -
                      static_cast<std::size_t>(Strategy::race)))();
}

// The latest actions that are no steps, and the very last in any case.
std::vector<TimedAction> Mutation::last_deeds(const Script& way, std::size_t most) const {
  const std::optional<Gait>& gait = context_.corpus.gait;
  std::vector<TimedAction> deeds;
  for (auto timed = way.actions.rbegin(); timed != way.actions.rend() && deeds.size() < most;
       ++timed) {
    if (deeds.empty() || !gait || !gait->is_a_step(timed->action.verb))
      deeds.insert(deeds.begin(), *timed);
  }
  return deeds;
}

// They are there already, or do all along the way that takes nothing, or else walk there at the
// end.
const Script& Mutation::in_company() {
  if (company_) return *company_;
  company_ = way_;
  const Cast& cast = executor_.cast();
  const Rates& rates = context_.corpus.rates;
  const std::uint32_t leader = players_.front();
  const std::uint32_t other =
      leader == cast.leader() ? cast.second().value_or(leader) : cast.leader();
  if (players_.size() > 1 || other == leader || rates.of(Topic::player_accepted, other).hits == 0)
    return way_;
  players_.push_back(other);
  const Tick last = way_.actions.back().tick;
  const auto has_the_target = [&] {
    const TestRun& run = executor_.run();
    if (executor_.is_final() || run.script().actions.empty() ||
        run.was_rejected(run.script().actions.size() - 1) ||
        (yields_ && executor_.memory().last_yield + 1 < executor_.ticks()))
      return false;
    company_ =
        until(executor_.script(), yields_ ? executor_.memory().last_yield : executor_.ticks());
    return true;
  };
  const std::optional<Gait>& gait = context_.corpus.gait;
  Map map = context_.corpus.territory ? context_.corpus.territory->map : Map();
  std::optional<Walker> walker;
  if (gait && gait->locators.contains(leader) && gait->locators.contains(other))
    walker.emplace(executor_, *gait, map);
  const auto are_together = [&] {
    const auto [own, theirs] = std::pair(walker->cell_of(leader), walker->cell_of(other));
    return own == theirs ||
           (own && theirs && gait->is_continuous() && are_neighbours(*own, *theirs));
  };
  executor_.go_to(until(way_, last));
  if (walker && are_together()) return way_;
  const Script escorted = with_a_follower(way_, leader, other, [&](const TimedAction& timed) {
    const std::uint32_t verb = timed.action.verb;
    return timed.tick < last &&
           ((gait && gait->is_a_step(verb)) ||
            (!names_a_thing(info_.verbs[verb]) && rates.chance(Topic::moves_goods, verb) < 0.5));
  });
  if (escorted.size() != way_.size() &&
      (!walker || way_.ticks < longest_replay || gait->is_continuous())) {
    executor_.go_to({});
    executor_.follow(escorted, 0, last);
    const bool has_kept_up = !walker || are_together();
    executor_.follow(escorted, last);
    if (has_kept_up && has_the_target()) return *company_;
  }
  if (!walker) return way_;
  executor_.go_to(until(way_, last));
  if (const auto goal = walker->cell_of(leader); !goal || !walker->walk({other}, *goal))
    return way_;
  executor_.follow(way_, last);
  has_the_target();
  return *company_;
}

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
    repeat_round(context_, round, most);
    if (length > 1 || !is_modest || round.back().action == cause()) continue;
    executor_.go_to(way_);
    repeat_round(context_, {way_.actions.back()}, 48);
  }
}

// By any action that has been seen to give one more stack, until none does.
bool Mutation::fill_up(std::uint32_t player) {
  const Rates& rates = context_.corpus.rates;
  std::vector<Action> known;
  for (const Feature family : {target_family, variant_family}) {
    for (const Entry& entry : context_.corpus.landmarks(family)) {
      if (entry.news.ticks < longest_replay && entry.news.verb > 1)
        known.push_back(entry.script().actions.back().action);
    }
  }
  const auto stacks = [&] { return stacks_in(executor_.lots_of(player)); };
  const std::size_t at_first = stacks();
  std::optional<Action> last;
  for (int tries = 0, vain = 0;
       tries < most_to_fill && vain < most_vain_tries && !known.empty() && !executor_.is_over();
       ++tries) {
    Action action = last && vain < most_vain_tries / 2
                        ? *last
                        : weighted_pick(known, random_, [&](const Action& each) {
                            return squared(rates.chance(Topic::fills, each.verb));
                          });
    if (last && vain > 0) action = generator_.vary(action).action;
    action.player = player;
    const std::size_t before = stacks();
    if (executor_.step({action}))
      context_.corpus.rates.note(stacks() > before, Topic::fills, action.verb);
    if (stacks() > before) last = action;
    vain = stacks() > before ? 0 : vain + 1;
  }
  return stacks() > at_first + 1;
}

// The target with a full bag, filled before the whole way, just before it, or just after it.
void Mutation::fill() {
  if (executor_.stock() == nullptr || !yields_) return;
  for (const std::uint32_t player : players_) {
    for (const Tick cut : std::set{Tick{0}, way_.actions.back().tick, way_.ticks}) {
      if (way_.ticks - cut >= longest_replay) continue;
      executor_.go_to(until(way_, cut));
      if (!fill_up(player)) continue;
      executor_.mark();
      const Tick full = executor_.ticks();
      executor_.follow(way_, cut);
      // What fits in part is the likeliest to be lost.
      if (cut == 0 || info_.verbs[cause().verb].args.empty()) continue;
      executor_.go_back(full);
      for (int left = most_vain_tries; left > 0; --left)
        generator_.play({generator_.vary(cause())});
    }
  }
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

// In a crowd, others take the leader's place, and also name themselves in the last action.
void Mutation::recast() {
  std::vector<std::uint32_t> others = executor_.cast().players;
  shuffle(others, random_);
  if (others.size() <= few_players || std::cmp_greater(way_.ticks, longest_prelude)) return;
  others.resize(std::min(others.size(), most_understudies));
  for (const std::uint32_t other : others) {
    const Script way = with_roles_swapped(way_, cause().player, other);
    executor_.go_to(until(way, way.actions.back().tick));
    for (Action& action :
         variants_with(way.actions.back().action, info_.verbs[cause().verb], {other}, {}))
      executor_.step({std::move(action)});
    executor_.follow(way, way.actions.back().tick);
  }
}

// Another player prepares as the first did, with things of their own, and then reaches for the
// thing that the target names: to pick it up, buy it or accept it.
void Mutation::hand_over(const std::function<void()>& then) {
  if (!names_a_thing(info_.verbs[cause().verb]) || way_.actions.size() > longest_prelude) return;
  const Value thing = thing_in(cause(), info_);
  const std::vector<std::uint32_t> all = executor_.cast().players;
  for (const std::uint32_t other : std::span(all).first(std::min(all.size(), few_players - 1))) {
    if (other == cause().player) continue;
    Script prelude;
    for (TimedAction timed : std::span(way_.actions).first(way_.actions.size() - 1)) {
      if (timed.action.player != cause().player) continue;
      std::tie(timed.tick, timed.action.player) = std::pair(prelude.ticks++, other);
      prelude.actions.push_back(std::move(timed));
    }
    executor_.go_to(way_);
    imitate(context_, prelude);
    try_each_use(thing, other, then);
  }
}

// From here, and each in a tick of its own: the verbs that can name it, and those that need no
// argument.
void Mutation::try_each_use(const Value& thing, std::uint32_t player,
                            const std::function<void()>& then) {
  const Script way = executor_.script();
  for (std::uint32_t verb = 0; verb < own_verbs(info_); ++verb) {
    if (!names_a_thing(info_.verbs[verb]) && !info_.verbs[verb].args.empty()) continue;
    if (executor_.script().actions.size() > way.actions.size()) executor_.go_to(way);
    if (generator_.play(
            {{aimed_at(thing, generator_.guess_at(verb, player).action, info_.verbs[verb])}}))
      then();
  }
}

// A second player does all that the first does, or takes over at some point, or they both handle
// the thing.
void Mutation::add_a_partner() {
  recast();
  hand_over([] {});
  const Script way = in_company();
  const std::uint32_t leader = players_.front();
  if (players_.size() < 2) return;
  if (way_.ticks < 2 * longest_replay) {
    // In a deal of two, it takes a third to be a rival.
    const std::vector<std::uint32_t>& all = executor_.cast().players;
    const auto idle = std::ranges::find_if(all, [&](std::uint32_t player) {
      return std::ranges::none_of(
          way_.actions, [&](const TimedAction& timed) { return timed.action.player == player; });
    });
    const bool may_act =
        idle != all.end() && context_.corpus.rates.of(Topic::player_accepted, *idle).hits > 0;
    executor_.go_to({});
    imitate_together(context_, with_a_follower(way_, leader, may_act ? *idle : players_[1],
                                               [](const TimedAction& /*timed*/) { return true; }));
    knock(context_);
  }
  for (const TimedAction& timed : last_deeds(way, 2)) {
    executor_.go_to(until(way, timed.tick));
    imitate(context_, with_roles_swapped(way, leader, players_[1]), timed.tick);
  }
  for (int left = names_a_thing(info_.verbs[cause().verb]) ? 4 : 1;
       left > 0 && !executor_.has_ended(); --left) {
    executor_.go_to(way);
    generator_.focus_on(cause());
    handle_a_thing(context_);
  }
}

// With the way to another target: after it, before it, or with its last action in the midst.
void Mutation::splice() {
  std::vector<Entry> others = context_.corpus.landmarks(target_family);
  std::ranges::move(context_.corpus.landmarks(variant_family), std::back_inserter(others));
  std::erase_if(others, [](const Entry& entry) {
    return entry.news.ticks >= longest_replay || entry.news.verb <= 1;
  });
  for (int left = splices; left > 0 && !others.empty() && !executor_.has_ended(); --left) {
    const Entry& entry = weighted_pick(others, random_, [&](const Entry& each) {
      return (each.news.verb == target_.verb ? 4 : 1) *
             (each.news.family == target_family ? 4 : 1) /
             (8 + static_cast<double>(each.news.length));
    });
    Script other = entry.hurried_script();
    const std::uint32_t theirs = other.actions.back().action.player;
    other = with_roles_swapped(
        std::move(other), theirs,
        random_.one_in(2) ? players_.front() : generator_.other_than(players_.front()));
    if (way_.ticks < longest_replay && random_.one_in(3)) {
      executor_.go_to({});
      executor_.follow(other);
      imitate(context_, way_);
    } else {
      executor_.go_to(way_);
      imitate(context_, other);
    }
    knock(context_);
  }
  std::map<Feature, Script> by_verb;
  for (const Entry& entry : others) {
    Script& known = by_verb[entry.news.verb];
    if (entry.news.family == target_family && (known.ticks == 0 || entry.news.length < known.ticks))
      known = entry.hurried_script();
  }
  for (const auto& [verb, other] : by_verb) intrude(other);
}

// What is to get in the way may need a place or a tool. So everyone first goes the way on which
// another run came to that action, which is then aimed at the thing that was named last.
void Mutation::intrude(const Script& other) {
  const auto is_on_a_thing = [&](const TimedAction& timed) {
    return names_a_thing(info_.verbs[timed.action.verb]);
  };
  const auto named = std::find_if(way_.actions.rbegin(), way_.actions.rend(), is_on_a_thing);
  if (other.actions.size() < 2 || other.actions.size() > longest_prelude ||
      !is_on_a_thing(other.actions.back()) || way_.actions.size() > 2 * longest_prelude ||
      named == way_.actions.rend() || named == way_.actions.rbegin())
    return;
  Action intruder = other.actions.back().action;
  executor_.go_to({});
  for (const TimedAction& timed : std::span(other.actions).first(other.actions.size() - 1)) {
    std::vector<Action> everyone(players_.size(), timed.action);
    for (std::size_t i = 0; i < players_.size(); ++i) everyone[i].player = players_[i];
    if (timed.action.player == intruder.player) executor_.step(std::move(everyone));
  }
  executor_.follow(way_, 0, named->tick + 1);
  intruder.player = named->action.player;
  executor_.step({aimed_at(thing_in(named->in_run_with(executor_.run().origins()), info_), intruder,
                           info_.verbs[intruder.verb])});
  executor_.follow(way_, named->tick + 1);
}

}  // namespace cairn::explore
