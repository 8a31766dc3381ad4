// The mutator that adds a second player, and how one is brought along for the others.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/variants.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/mutators/passing.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_understudies = 64;

// Its last tick as it is, and all before with repairs.
void imitate_together(const Context& context, const Script& script) {
  const Tick last = script.actions.back().tick;
  imitate(context, until(script, last));
  context.executor.follow(script, last);
}

}  // namespace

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
  Map map = context_.corpus.known_map();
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
  if (!walk_over_to(context_, leader, other)) return way_;
  executor_.follow(way_, last);
  has_the_target();
  return *company_;
}

// In a crowd, others take the leader's place, and also name themselves in the last action.
void Mutation::try_understudies() {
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
    executor_.go_to(way_);
    catch_up(other, /*with_own_goods=*/true);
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

// The commonest duplication takes few tries, so that all targets can have them: the action comes
// twice in its tick, from one player, from two, or from one who has done all as the first.
void Mutation::twin() {
  const Script way = in_company();
  const Tick last = way.actions.back().tick;
  for (const std::uint32_t player : players_) {
    Script twice = way;
    twice.actions.push_back(way.actions.back());
    twice.actions.back().action.player = player;
    executor_.go_to(until(way, last));
    executor_.follow(twice, last);
  }
  const std::uint32_t leader = players_.front();
  if (players_.size() > 1 && way_.ticks < 2 * longest_replay) {
    // In a deal of two, it takes a third to be a rival.
    const std::vector<std::uint32_t>& all = executor_.cast().players;
    const auto idle = std::ranges::find_if(all, [&](std::uint32_t player) {
      return std::ranges::none_of(
          way_.actions, [&](const TimedAction& timed) { return timed.action.player == player; });
    });
    const bool may_act =
        idle != all.end() && context_.corpus.rates.of(Topic::player_accepted, *idle).hits > 0;
    executor_.go_to({});
    imitate_together(context_, with_a_follower(way_, leader, may_act ? *idle : players_[1]));
    knock(context_);
  }
}

// What the first player has of the goods that the target moves goes to the second. That one does
// the same with it, or any two things.
void Mutation::pass_on_what_it_gives() {
  const std::uint32_t leader = players_.front();
  const std::uint32_t other = players_[1];
  std::vector<Goods> stakes;
  for (const auto& [holder, lot, before] : last_changes()) {
    if (lot.count > 0 && executor_.observer().owners.owns(leader, holder))
      stakes.push_back(lot.goods);
  }
  if (stakes.empty()) return;
  const Goods goods = random_.pick(stakes);
  if (!pass_on(context_, goods, leader, other)) return;
  const Script passed = executor_.script();
  Action own = cause();
  own.player = other;
  if (executor_.play({own})) try_each_use(goods.id, other, [] {});
  if (goods.id.is_null()) return;
  executor_.go_to(passed);
  try_each_use(goods.id, other, [&] { try_each_use(goods.id, other, [] {}); });
}

// A second player takes the thing, is given the goods, or takes over at some point.
void Mutation::add_a_partner() {
  try_understudies();
  hand_over([] {});
  const Script way = in_company();
  const std::uint32_t leader = players_.front();
  if (players_.size() < 2) return;
  executor_.go_to(way);
  pass_on_what_it_gives();
  for (const TimedAction& timed : last_deeds(way, 2)) {
    executor_.go_to(until(way, timed.tick));
    imitate(context_, recast(context_, way, leader, players_[1]), timed.tick);
  }
}

}  // namespace cairn::explore
