// The mutators that get at the goods of a target before it does: they take away what it takes, or
// fill the holder to which it gives.
#include "harness/explore/mutators/mutators.hpp"
#include "harness/explore/stages/striving.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_stakes = 2;
constexpr std::size_t most_means_to_fill = 4;
constexpr Tick lead_on_a_timer = 16;
constexpr Tick longest_rest = 32;
constexpr std::int64_t steps_to_come_back = 8;

}  // namespace

std::vector<LotChange> Mutation::stakes(bool gains) {
  std::vector<LotChange> all = changes_;
  std::erase_if(all,
                [&](const LotChange& each) { return (each.lot.count > each.before) != gains; });
  shuffle(all, random_);
  all.erase(all.begin() + std::min<std::ptrdiff_t>(std::ssize(all), most_stakes), all.end());
  return all;
}

// Just before its last action, or shortly before its timer is due.
Tick Mutation::last_moment() const {
  const Tick last = way_.actions.back().tick;
  return last + 1 == way_.ticks ? last : std::max(last + 1, way_.ticks - lead_on_a_timer);
}

std::uint32_t Mutation::keeper_of(const std::string& holder) const {
  const Owners& owners = executor_.observer().owners;
  for (const std::uint32_t player : players_) {
    if (owners.may_be_own(player, holder)) return player;
  }
  return owners.is_a_players(holder) ? owners.holders().at(holder).front() : players_.front();
}

// Whoever has gone elsewhere meanwhile must come back. False if its last action is rejected.
bool Mutation::play_the_rest(Tick cut) {
  const bool has_stayed = executor_.ticks() == cut + 1;
  bool is_accepted = true;
  for (Tick next = cut; const TimedAction& timed : way_.actions) {
    if (timed.tick < cut) continue;
    executor_.wait(timed.tick - std::exchange(next, timed.tick + 1));
    const Action action = timed.in_run_with(executor_.run().origins());
    is_accepted =
        has_stayed ? executor_.step({action}) : insist_on(context_, action, steps_to_come_back);
    if (is_accepted || has_stayed || &timed != &way_.actions.back()) continue;
    catch_up(action.player, /*with_own_goods=*/false);
    is_accepted = executor_.step({action});
  }
  executor_.wait(way_.ticks - std::max(cut, way_.actions.back().tick + 1));
  return is_accepted;
}

// By each verb that can, unless the target's action names its goods and finds them gone. In a deal,
// also before the others have agreed.
void Mutation::drain() {
  const bool is_bare = info_.verbs[cause().verb].args.empty();
  std::set<Tick> cuts{last_moment()};
  if (const Tick earlier = last_deeds(way_, 2).front().tick;
      is_bare && players_.size() > 1 && earlier + longest_rest > way_.ticks)
    cuts.insert(earlier);
  for (const LotChange& stake : stakes(/*gains=*/false)) {
    Shifter shifter(context_, stake, Shifter::Aim::fewer);
    for (const Entry& means : shifter.means()) {
      bool is_noticed = false;
      for (const Tick cut : cuts) is_noticed = drain_and_play(shifter, means, cut) || is_noticed;
      if (is_noticed && !is_bare && !random_.one_in(4)) break;
    }
  }
}

// What is no player's may be taken by another. True if the target's action is then rejected.
bool Mutation::drain_and_play(Shifter& shifter, const Entry& means, Tick cut) {
  const std::string& holder = shifter.stake().holder;
  std::uint32_t player = keeper_of(holder);
  executor_.go_to(until(way_, cut));
  if (executor_.has_ended() || shifter.is_done()) return false;
  if (!executor_.observer().owners.may_be_own(player, holder) &&
      (means.news.verb == target_.verb || random_.one_in(3))) {
    player = generator_.other_than(player);
    catch_up(player, /*with_own_goods=*/false);
  }
  return !shifter.shift(means, player).empty() && !play_the_rest(cut);
}

// With more of the same, and with more stacks. Where that cannot be done at the last moment, it is
// done before one of the last deeds.
void Mutation::fill() {
  Rates& rates = context_.corpus.rates;
  for (const LotChange& stake : stakes(/*gains=*/true)) {
    for (const auto aim : {Shifter::Aim::more, Shifter::Aim::more_stacks}) {
      const Shifter shifter(context_, stake, aim);
      const Tick earlier = random_.pick(last_deeds(way_, 4)).tick;
      for (const Tick cut : std::set<Tick, std::greater<>>{last_moment(), earlier}) {
        // One that has been felt has a limit, though some targets fit all the same.
        const Rate felt = rates.of(Topic::fills, shifter.purpose());
        if (executor_.has_ended() ||
            !happens(2 * Rate{felt.tries, 4 * felt.hits}.estimate(), random_))
          break;
        const bool is_felt = fill_and_play(shifter, cut);

        rates.note(is_felt, Topic::fills, shifter.purpose());
        // A timer may have come while it was being filled.
        if (is_felt && cut == way_.actions.back().tick) break;
      }
    }
  }
}

// To the brim, and to just below. True if the target then gives less.
bool Mutation::fill_and_play(Shifter shifter, Tick cut) {
  const LotChange& stake = shifter.stake();
  executor_.go_to(until(way_, cut));
  std::vector<Entry> all = shifter.means();
  all.resize(std::min(all.size(), most_means_to_fill));
  std::vector<Tick> gains;
  for (const Entry& means : all) {
    if (executor_.is_over() || shifter.is_done()) break;
    const std::vector<Tick> more = shifter.shift(means, keeper_of(stake.holder));
    gains.insert(gains.end(), more.begin(), more.end());
    executor_.go_back(gains.empty() ? cut : gains.back());
    executor_.mark();
  }
  if (gains.empty()) return false;
  play_the_rest(cut);
  const bool is_felt = std::ranges::none_of(last_changes(), [&](const LotChange& change) {
    return sort_of(change.holder) == sort_of(stake.holder) &&
           change.lot.count >= change.before + size_of(stake);
  });
  if (!is_felt || gains.size() < 2) return is_felt;
  executor_.go_back(gains[gains.size() - 2]);
  executor_.mark();
  play_the_rest(cut);
  if (cut != way_.actions.back().tick) return true;
  // What fits in part is the likeliest to be lost.
  executor_.go_back(gains[gains.size() - 2]);
  for (const Action& greedy : generator_.roles.in_halving_amounts(cause())) {
    if (executor_.step({greedy})) break;
  }
  return true;
}

}  // namespace cairn::explore
