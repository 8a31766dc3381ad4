// The mutator that brings a rival to where it would be accepted, and then lets the target come
// first. So the rival acts on what it saw or checked before.
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/striving.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr int other_rivals = 8;
constexpr std::int64_t steps_to_prepare_a_rival = 32;
constexpr double taste_for_the_unrelated = 0.1;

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
  const std::vector<double> tastes = kinship_of_verbs();
  for (int left = other_rivals; left > 0 && !executor_.has_ended(); --left) {
    executor_.go_to(before);
    generator_.change_temper();
    generator_.loyalty = generator_.echo = 16;
    generator_.focus_on(cause());
    const std::uint32_t player =
        random_.one_in(4) ? generator_.other_than(cause().player) : random_.pick(players_);
    if (strive_for_something(context_, player, [&](std::uint32_t verb) { return tastes[verb]; }))
      play_in_each_order();
  }
}

// That player comes to the target's, and prepares as that one has.
void Mutation::catch_up(std::uint32_t player, bool with_own_goods) {
  const std::optional<Gait>& gait = context_.corpus.gait;
  if (gait && gait->locators.contains(player) && gait->locators.contains(cause().player)) {
    Map map = context_.corpus.known_map();
    Walker walker(executor_, *gait, map);
    if (const auto goal = walker.cell_of(cause().player)) walker.walk({player}, *goal);
  }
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
  const Tick last = way_.actions.back().tick;
  const Tick delay = way_.ticks - last - 1;
  imitate(context_, way_, last);
  executor_.go_to(ready);
  if (!executor_.step({cause()})) return;
  executor_.step({rival.action});
  executor_.wait(delay);
  executor_.go_to(ready);
  executor_.step({cause(), rival.action});
  executor_.wait(delay);
}

// By the most holders, kinds and sources that one of a verb's targets shares with this one.
std::vector<double> Mutation::kinship_of_verbs() const {
  std::vector<double> kinship(own_verbs(info_), taste_for_the_unrelated);
  for (const Entry& entry : context_.corpus.targets_and_variants()) {
    if (!entry.news.is_of_an_action() || entry.news.verb_of_its_action() >= kinship.size())
      continue;
    const auto shared = std::ranges::count_if(target_.aspects, [&](Feature aspect) {
      return aspect != 0 && contains(entry.news.aspects, aspect);
    });
    double& known = kinship[entry.news.verb_of_its_action()];
    known = std::max(known, static_cast<double>(shared));
  }
  return kinship;
}

}  // namespace cairn::explore
