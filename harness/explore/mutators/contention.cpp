// The mutator that brings a rival to where it would be accepted, and then lets the target come
// first. So the rival acts on what it saw or checked before.
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/striving.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t other_rivals = 8;
constexpr std::int64_t steps_to_prepare_a_rival = 32;
constexpr double weight_of_what_the_target_names = 16;

}  // namespace

void Mutation::contend() {
  const Script before = until(way_, way_.actions.back().tick);
  std::vector<std::uint32_t> others = executor_.cast().players;
  std::erase_if(others, [&](std::uint32_t other) {
    return other == cause().player ||
           context_.corpus.rates.of(Topic::player_accepted, other).hits == 0;
  });
  // In a deal of two, it takes a third to be a rival.
  others.resize(std::min({others.size(), players_.size(), few_players / 2}));
  for (const std::uint32_t other : others) {
    for (const bool with_own_goods : {false, true}) {
      executor_.go_to(before);
      catch_up(other, with_own_goods);
      Action same = cause();
      same.player = other;
      if (insist_on(context_, same, steps_to_prepare_a_rival)) play_in_each_order();
    }
  }
  for (const Entry& other : kindred_ways()) meet(other);
}

// To targets of other verbs. First come those that share holders, kinds or sources with this one,
// and that have not met its verb.
std::vector<Entry> Mutation::kindred_ways() {
  std::vector<Entry> known = context_.corpus.landmarks(target_family);
  std::erase_if(known, [&](const Entry& entry) {
    return !entry.news.is_of_an_action() || entry.news.verb == target_.verb ||
           std::cmp_greater(entry.news.length, longest_prelude);
  });
  Rates& rates = context_.corpus.rates;
  const auto promise = [&](const Entry& entry) {
    const auto shared = std::ranges::count_if(target_.aspects, [&](Feature aspect) {
      return aspect != 0 && contains(entry.news.aspects, aspect);
    });
    const std::uint64_t times = rates.of(Topic::rival, target_.verb, entry.news.verb).tries;
    return static_cast<double>(1 + 2 * shared) / squared(static_cast<double>(1 + times));
  };
  std::vector<Entry> chosen;
  while (!known.empty() && chosen.size() < other_rivals) {
    const Feature verb = chosen.emplace_back(take_weighted(known, random_, promise)).news.verb;
    rates.note(0, Topic::rival, target_.verb, verb);
    std::erase_if(known, [&](const Entry& entry) { return entry.news.verb == verb; });
  }
  return chosen;
}

// A rival may need a place, a tool or a party of its own. So all but the last action of the other
// way comes first, or just before the target.
void Mutation::meet(const Entry& other) {
  const std::uint32_t player =
      random_.one_in(4) ? generator_.other_than(cause().player) : random_.pick(players_);
  const Script theirs = played_by(context_, player, other);
  const TimedAction& rival = theirs.actions.back();
  const Script before = until(way_, way_.actions.back().tick);
  const bool comes_first = way_.ticks < longest_replay && random_.one_in(3);
  executor_.go_to(comes_first ? Script() : before);
  if (!imitate_in_full(context_, until(theirs, rival.tick)) ||
      (comes_first && !imitate_in_full(context_, before)))
    return;
  generator_.loyalty = generator_.echo = weight_of_what_the_target_names;
  generator_.focus_on(cause());
  const Action action = rival.in_run_with(executor_.run().origins());
  if (strive_for(context_, random_.one_in(3) ? action : aimed_at_a_stake(action),
                 steps_to_prepare_a_rival / 2))
    play_in_each_order();
}

// That player comes to the target's, and prepares as that one has.
void Mutation::catch_up(std::uint32_t player, bool with_own_goods) {
  if (player != cause().player) walk_over_to(context_, cause().player, player);
  Script prelude;
  for (TimedAction timed : last_deeds(until(way_, way_.actions.back().tick), longest_prelude)) {
    const bool moves_goods =
        context_.corpus.rates.chance(Topic::moves_goods, timed.action.verb) > 0.5;
    if (timed.action.player != cause().player || (moves_goods && !with_own_goods)) continue;
    std::tie(timed.tick, timed.action.player) = std::pair(prelude.ticks++, player);
    prelude.actions.push_back(std::move(timed));
  }
  imitate(context_, prelude);
}

// The rival has just been accepted.
void Mutation::play_in_each_order() {
  const TimedAction rival = executor_.last_accepted(1).front();
  const Script ready = until(executor_.script(), rival.tick);
  const Action own = way_.actions.back().in_run_with(executor_.run().origins());
  const Tick delay = way_.ticks - way_.actions.back().tick - 1;
  play_the_rest(way_.actions.back().tick);
  executor_.go_to(ready);
  if (!executor_.step({own})) return;
  executor_.step({rival.action});
  executor_.wait(delay);
  for (const std::vector<Action>& both : {std::vector{own, rival.action}, {rival.action, own}}) {
    executor_.go_to(ready);
    executor_.step(both);
    executor_.wait(delay);
  }
}

}  // namespace cairn::explore
