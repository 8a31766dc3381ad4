// The mutators that join the way to one target with the ways to others.
#include <boost/range/adaptor/reversed.hpp>

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int intrusions = 16;
constexpr std::int64_t steps_to_intrude = 300;
constexpr std::uint64_t tries_worth_a_meeting = 8;
constexpr int toured_ways = 24;
constexpr Tick longest_short_way = 24;
constexpr double weight_of_the_same_kind = 8;

// In place of the thing that its last action names, and of the player who first names that.
Script with_another_thing(const Context& context, Script script, const Value& thing,
                          std::uint32_t player) {
  const GameInfo& info = context.executor.info();
  const Value old = thing_in(script.actions.back().action, info);
  std::optional<std::uint32_t> owner;
  for (TimedAction& timed : script.actions) {
    if (old.is_null() || thing_in(timed.action, info) != old) continue;
    if (!owner) owner = timed.action.player;
    if (!thing.is_null())
      timed = {timed.tick, aimed_at(thing, timed.action, info.verbs[timed.action.verb])};
  }
  const std::uint32_t theirs = owner.value_or(script.actions.back().action.player);
  return recast(context, std::move(script), theirs, player);
}

}  // namespace

// Goods that stand out are taken back to where runs begin, and through the ways to other targets.
void Mutation::carry() {
  const Value thing = executor_.memory().latest_thing;
  home_.go(cause().player);
  tour(cause().player, thing, [](const Action& /*last*/) {});
}

// Each from here, and first those with the target's kinds.
void Mutation::tour(std::uint32_t player, const Value& thing,
                    const std::function<void(const Action& last)>& then) {
  const Script way = executor_.script();
  std::vector<Entry> others = short_ways();
  std::map<Feature, int> times;  // By verb, and by its kinds.
  const auto promise = [&](const Entry& entry) {
    const News& news = entry.news;
    return ((news.kinds & target_.kinds) != 0 ? weight_of_the_same_kind : 1) *
           (news.family == target_family ? 4 : 1) /
           squared((1 + times[news.verb]) * (1 + 4 * times[combine(news.verb, news.kinds)]) *
                   (2 + static_cast<double>(news.length)));
  };
  for (int left = toured_ways; left > 0 && !others.empty() && !executor_.has_ended(); --left) {
    const Entry entry = take_weighted(others, random_, promise);
    ++times[entry.news.verb];
    ++times[combine(entry.news.verb, entry.news.kinds)];
    const Script other = with_another_thing(context_, entry.hurried_script(), thing, player);
    executor_.go_to(way);
    imitate(context_, other);
    then(other.actions.back().action);
  }
}

// To the targets of actions that move goods.
std::vector<Entry> Mutation::short_ways() const {
  std::vector<Entry> ways = context_.corpus.targets_and_variants();
  std::erase_if(ways, [](const Entry& entry) {
    return entry.news.length > longest_short_way || entry.news.kinds == 0 ||
           entry.news.verb == by_a_timer || entry.script().actions.empty();
  });
  return ways;
}

// A rival may need a place, a tool or a party of its own. First come those that have never been
// accepted beside this verb.
void Mutation::intrude() {
  Rates& rates = context_.corpus.rates;
  std::vector<Entry> others = context_.corpus.landmarks(target_family);
  std::erase_if(others, [&](const Entry& entry) {
    return !entry.news.is_of_an_action() || entry.news.verb == target_.verb ||
           entry.news.length < 2 || std::cmp_greater(entry.news.length, longest_prelude);
  });
  std::map<Feature, Entry> shortest;  // By verb.
  for (const Entry& entry : others) {
    Entry& known = shortest.try_emplace(entry.news.verb, entry).first->second;
    if (entry.news.length < known.news.length) known = entry;
  }
  const auto promise = [&](const auto& each) {
    const Rate met = rates.of(Topic::rival, target_.verb, each.first);
    return 1 / squared(static_cast<double>(2 + met.tries + tries_worth_a_meeting * met.hits)) /
           (2 + static_cast<double>(each.second.news.length));
  };
  const std::int64_t until = executor_.steps() + steps_to_intrude;
  for (int left = intrusions;
       left > 0 && !shortest.empty() && executor_.steps() < until && !executor_.has_ended();
       --left) {
    const Entry other = shortest.extract(weighted_pick(shortest, random_, promise).first).mapped();
    rates.note(0, Topic::rival, target_.verb, other.news.verb);
    meet(other);
  }
}

// All but the last action of the other way comes first, or just before the target. That last one is
// then a rival: of the same player, or of another.
void Mutation::meet(const Entry& other) {
  Script way = way_;
  Script prelude = other.hurried_script();
  const std::uint32_t own = cause().player;
  const std::uint32_t theirs = prelude.actions.back().action.player;
  const auto partner_in = [&](const Script& script, std::uint32_t player) {
    for (const TimedAction& timed : boost::adaptors::reverse(script.actions)) {
      if (timed.action.player != player) return timed.action.player;
    }
    return generator_.other_than(player);
  };
  const bool is_alone = random_.one_in(2);
  if (way_.ticks < longest_replay && random_.one_in(3)) {
    way = recast(context_, way, own, is_alone ? theirs : partner_in(prelude, theirs));
  } else {
    prelude = recast(context_, prelude, theirs, is_alone ? own : partner_in(way, own));
  }
  const TimedAction intruder = prelude.actions.back();
  prelude = until(prelude, intruder.tick);
  // Those of a deal may have to keep together.
  if (players_.size() > 1 && random_.one_in(2))
    prelude =
        with_a_follower(prelude, intruder.action.player, partner_in(way, intruder.action.player));
  const Tick cut = way_.ticks < longest_replay && !random_.one_in(3) ? 0 : way.actions.back().tick;
  executor_.go_to(until(way, cut));
  if (!imitate_in_full(context_, prelude) ||
      !imitate_in_full(context_, way.without_time(0, cut, false)))
    return;
  Mutation meeting(context_, target_);
  if (yields_ && !meeting.yields_) return;
  meeting.intruder_ = intruder.in_run_with(executor_.run().origins());
  std::tie(meeting.company_, meeting.players_) =
      std::pair(meeting.way_, std::vector{intruder.action.player});
  meeting.race();
  meeting.interrupt();
}

}  // namespace cairn::explore
