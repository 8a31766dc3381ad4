// The mutators that join the way to one target with the ways to others.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int splices = 6;
constexpr int toured_ways = 24;
constexpr Tick longest_short_way = 24;
constexpr double weight_of_the_same_kind = 8;

// In place of the thing that its last action names, and of the player who first names that.
Script with_another_thing(Script script, const Value& thing, std::uint32_t player,
                          const GameInfo& info) {
  const Value old = thing_in(script.actions.back().action, info);
  std::optional<std::uint32_t> owner;
  for (TimedAction& timed : script.actions) {
    if (old.is_null() || thing_in(timed.action, info) != old) continue;
    if (!owner) owner = timed.action.player;
    if (!thing.is_null())
      timed = {timed.tick, aimed_at(thing, timed.action, info.verbs[timed.action.verb])};
  }
  const std::uint32_t theirs = owner.value_or(script.actions.back().action.player);
  return with_roles_swapped(std::move(script), theirs, player);
}

}  // namespace

// With the way to another target: after it, before it, or with its last action in the midst.
void Mutation::splice() {
  std::vector<Entry> others = context_.corpus.targets_and_variants();
  std::erase_if(others, [](const Entry& entry) {
    return entry.news.ticks >= longest_replay || !entry.news.is_of_an_action();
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
    const Script other = with_another_thing(entry.hurried_script(), thing, player, info_);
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

Script Mutation::played_by(std::uint32_t player, const Entry& entry) {
  const Script way = entry.hurried_script();
  return with_roles_swapped(way, way.actions.back().action.player, player);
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
