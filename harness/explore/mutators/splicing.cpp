// The mutator that joins the way to one target with the ways to others.

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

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

// Goods that stand out are taken back to where runs begin, and through the ways to other targets:
// first those with the same kinds.
void Mutation::carry() {
  const Value thing = executor_.memory().latest_thing;
  const std::uint32_t player = cause().player;
  home_.go(player);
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
    executor_.go_to(way);
    imitate(context_, with_another_thing(context_, entry.hurried_script(), thing, player));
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

}  // namespace cairn::explore
