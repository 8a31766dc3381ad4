// Which landmark of the corpus to mutate, to trim or to barter at.
#include <cmath>

#include "harness/explore/corpus.hpp"

namespace cairn::explore {
namespace {

constexpr Tick longest_untrimmed_way = 5;
constexpr Tick longest_brief_way = 8;
constexpr Tick longest_handy_way = 32;
constexpr Tick longest_way_at_first = 256;
constexpr Tick steps_for_each_of_a_way = 64;
constexpr double weight_of_a_variant = 0.05;
constexpr double weight_of_a_past = 3;
constexpr double weight_of_a_deal = 4;
constexpr double weight_of_a_contest = 4;
constexpr double weight_of_a_single_gift = 7;
constexpr std::uint64_t few_times = 16;
constexpr double weight_without_a_yield = 0.05;
constexpr double weight_of_code = 0.3;
constexpr double weight_of_a_transfer = 0.3;
constexpr double weight_of_an_only_way = 16;
// What each costs beside the way, as so many more ticks of that.
constexpr double ticks_to_mutate = 32;
constexpr double ticks_to_trim = 256;

int magnitude_of(Tick length) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(length)));
}

double tries(const Rates& rates, Topic topic, auto... keys) {
  return static_cast<double>(rates.of(topic, keys...).tries);
}

// How much a mutator cares for that family of landmark.
double interest_of(Strategy mutator, const News& news) {
  using enum Strategy;
  if (news.target == 0) return 0;
  if (news.family == trait_family) return mutator == carry ? 1 : 0;
  // What has been put somewhere may be forgotten there.
  if (mutator == carry)
    return news.family == target_family && news.is_of_an_action() && news.takes && news.gives &&
                   !news.is_an_exchange
               ? weight_of_a_transfer
               : 0;
  if ((mutator == drain && !news.takes) || (mutator == fill && !news.gives)) return 0;
  if (mutator == mix) return news.is_an_exchange && news.is_of_an_action() ? 1 : 0;
  if ((mutator == twin || mutator == delay || mutator == contend) && !news.is_of_an_action())
    return 0;
  // Another kind in hand may be the key to another verb.
  if (news.family == target_family || mutator == expand) return 1;
  if (news.family == code_family)
    return mutator == constants || mutator == expand ? 1 : weight_of_code;
  // Prices and timers differ from kind to kind.
  return mutator == values || mutator == wait ? 6 * weight_of_a_variant : weight_of_a_variant;
}

// Random play seldom gets through a deal of several players, or back to a source that has given.
double depth_of(Strategy mutator, const News& news) {
  using enum Strategy;
  const bool asks_twice = mutator == again || mutator == twin || mutator == contend;
  return (news.is_a_deal ? weight_of_a_deal : 1) *
         (news.is_contested && (mutator == twin || mutator == contend) ? weight_of_a_contest : 1) *
         (news.gives_once && asks_twice ? weight_of_a_single_gift : 1);
}

// What is checked in one action and done in a later one can go stale in between. The more a target
// needs beforehand, the likelier that is.
double preparedness_of(Strategy mutator, Tick shortest_way) {
  using enum Strategy;
  const bool comes_between = mutator == race || mutator == interrupt || mutator == again ||
                             mutator == contend || mutator == drain;
  return comes_between
             ? static_cast<double>(std::clamp<Tick>(shortest_way, 1, longest_untrimmed_way))
             : 1;
}

// How often its verb has moved goods, or else been accepted.
double times_of_its_like(const News& news, const Rates& rates) {
  if (!news.is_of_an_action()) return 4 * few_times;
  const std::uint64_t accepted = rates.of(Topic::accepted, news.verb_of_its_action()).hits;
  const std::uint64_t moved = rates.of(Topic::moves_goods, news.verb_of_its_action()).hits;
  return static_cast<double>(few_times + (news.yields ? moved + accepted / 4 : accepted));
}

// These go back for each try, lay the ground for others, or need goods that are not used up.
bool wants_short_ways(Strategy mutator) {
  return mutator == Strategy::faults || mutator == Strategy::constants ||
         mutator == Strategy::expand || mutator == Strategy::repeat;
}

std::vector<Feature> aspects_of(const News& news) {
  std::vector<Feature> all{news.verb};
  std::ranges::copy_if(news.aspects, std::back_inserter(all), std::identity());
  return all;
}

// To the targets that yield, by aspect.
class ShortestWays {
 public:
  explicit ShortestWays(const std::map<Feature, Entry>& landmarks) {
    for (const auto& [feature, entry] : landmarks) {
      if (!entry.news.is_a_target() || !entry.news.yields) continue;
      for (const Feature aspect : aspects_of(entry.news)) {
        Tick& known = lengths_.try_emplace(aspect, entry.news.length).first->second;
        known = std::min(known, entry.news.length);
      }
    }
  }

  // To whichever of its aspects is the furthest.
  Tick like(const News& news) const {
    Tick length = 0;
    for (const Feature aspect : aspects_of(news))
      length = std::max(length, lengths_.contains(aspect) ? lengths_.at(aspect) : news.length);
    return length;
  }

 private:
  std::map<Feature, Tick> lengths_;
};

// First an aspect, and then one of its landmarks. An aspect weighs as much as its best landmark,
// however many it has, and less for each of its `turns`. Nothing if none has any weight.
std::optional<Entry> pick_by_aspect(const std::map<Feature, Entry>& landmarks, FuzzRandom& random,
                                    const auto& turns, const auto& weigh) {
  using Weighed = std::pair<const Entry*, double>;
  std::map<Feature, std::vector<Weighed>> by_aspect;
  for (const auto& [feature, entry] : landmarks) {
    const double weight = weigh(entry.news);
    for (const Feature aspect : weight > 0 ? aspects_of(entry.news) : std::vector<Feature>())
      by_aspect[aspect].emplace_back(&entry, weight);
  }
  if (by_aspect.empty()) return std::nullopt;
  const auto best_weight = [&](const auto& aspect) {
    return std::ranges::max(aspect.second, {}, &Weighed::second).second /
           squared(turns(aspect.first));
  };
  return *weighted_pick(weighted_pick(by_aspect, random, best_weight).second, random,
                        [](const Weighed& each) { return squared(each.second); })
              .first;
}

}  // namespace

bool Corpus::is_too_long(const News& news) const {
  return news.length > longest_way_at_first &&
         std::cmp_greater(steps_for_each_of_a_way * news.length, rates.of(Topic::steps).hits);
}

// First what this mutator has not had.
std::optional<Entry> Corpus::choose_target(Strategy mutator, FuzzRandom& random) const {
  const auto turns = [&](Feature aspect) {
    return 0.3 + tries(rates, Topic::aspect_mutated, aspect, mutator);
  };
  const ShortestWays shortest(landmarks_);
  return pick_by_aspect(landmarks_, random, turns, [&](const News& news) {
    const double interest = interest_of(mutator, news);
    if (interest == 0 || is_too_long(news)) return 0.0;
    // What was tried at the end of a far longer way counts for little.
    const double times =
        0.1 * tries(rates, Topic::mutated, news.feature, mutator) +
        0.9 * tries(rates, Topic::mutated, news.feature, mutator, news.length < longest_handy_way);
    const double times_on_its_verb = tries(rates, Topic::aspect_mutated, news.verb, mutator);
    const bool needs_no_yield = mutator == Strategy::wait || mutator == Strategy::constants ||
                                mutator == Strategy::expand ||
                                (mutator == Strategy::faults && times_on_its_verb == 0);
    const double worth = news.has_a_past                 ? weight_of_a_past
                         : news.yields || needs_no_yield ? 1
                                                         : weight_without_a_yield;
    const auto length = static_cast<double>(news.length);
    const Tick shortest_like = shortest.like(news);
    // Random play has had many chances at a verb that often moves goods.
    const double cost = wants_short_ways(mutator)
                            ? squared(6 + length)
                            : (ticks_to_mutate + length) * times_of_its_like(news, rates);
    // Until it is trimmed, most of what a way has beyond its like is likely to be idle.
    const double detour =
        may_trim(news)
            ? (longest_brief_way + length) / static_cast<double>(longest_brief_way + shortest_like)
            : 1;
    return interest * worth * depth_of(mutator, news) * preparedness_of(mutator, shortest_like) /
           (squared(0.25 + times) * cost * std::max(detour, 1.0));
  });
}

void Corpus::note_mutation(const News& target, Tick length, Strategy mutator) {
  rates.note(1, Topic::mutated, target.feature, mutator);
  rates.note(1, Topic::mutated, target.feature, mutator, length < longest_handy_way);
  for (const Feature aspect : aspects_of(target))
    rates.note(1, Topic::aspect_mutated, aspect, mutator);
}

bool Corpus::may_trim(const News& target) const {
  return target.target != 0 && target.family != code_family &&
         target.length > longest_untrimmed_way &&
         rates.of(Topic::trimmed, target.feature, magnitude_of(target.length)).tries == 0;
}

void Corpus::note_trimming(const News& target) {
  rates.note(1, Topic::trimmed, target.feature, magnitude_of(target.length));
  for (const Feature aspect : aspects_of(target)) rates.note(1, Topic::trimmed, aspect);
}

bool Corpus::is_roundabout(const News& target, Tick length) const {
  return length > 2 * ShortestWays(landmarks_).like(target);
}

// First of the aspects that have had the least of it, and have no short way yet.
std::optional<Entry> Corpus::choose_to_trim(FuzzRandom& random) const {
  const ShortestWays shortest(landmarks_);
  const auto turns = [&](Feature aspect) { return 1 + tries(rates, Topic::trimmed, aspect); };
  return pick_by_aspect(landmarks_, random, turns, [&](const News& news) {
    if (!may_trim(news)) return 0.0;
    const bool is_the_only_way =
        news.length > longest_brief_way && news.length <= shortest.like(news);
    return (news.family == target_family ? 1 : weight_of_a_variant) *
           (news.yields ? 1 : 2 * weight_without_a_yield) *
           (is_the_only_way ? weight_of_an_only_way : 1) /
           ((ticks_to_trim + static_cast<double>(news.length)) *
            std::sqrt(times_of_its_like(news, rates)));
  });
}

// What is seldom accepted lies at the edge of what is known. So does a rare reason for rejecting
// what never is, since it is that of a later check.
std::optional<Entry> Corpus::choose_rare_outcome(FuzzRandom& random) const {
  std::vector<Entry> outcomes = landmarks(outcome_family);
  std::erase_if(outcomes, [&](const Entry& entry) {
    return is_too_long(entry.news) ||
           (entry.news.reason != 0 && rates.of(Topic::sort_accepted, entry.news.sort).hits > 0);
  });
  if (outcomes.empty()) return std::nullopt;
  return weighted_pick(outcomes, random, [&](const Entry& entry) {
    const News& news = entry.news;
    const Rate all = rates.of(Topic::sort_accepted, news.sort);
    const double share = news.reason == 0
                             ? all.estimate()
                             : (1 + tries(rates, Topic::outcome, news.sort, news.reason)) /
                                   static_cast<double>(2 + all.tries);
    return 1 / (share * std::sqrt(share * times_of_its_like(news, rates)) *
                (1 + tries(rates, Topic::pursued, news.feature)) *
                (ticks_to_mutate + static_cast<double>(news.length)));
  });
}

// Each is tried again now and then, as more exchanges come to be known.
std::optional<Entry> Corpus::choose_price(FuzzRandom& random) const {
  const std::vector<Entry> prices = landmarks(price_family);
  if (prices.empty()) return std::nullopt;
  const auto times = [&](const Entry& each) {
    return tries(rates, Topic::bartered, each.news.feature);
  };
  const Entry& entry = weighted_pick(prices, random, [&](const Entry& each) {
    return 1 / squared(0.1 + times(each)) / (8 + static_cast<double>(each.news.length));
  });
  return happens(1 / squared(1 + times(entry)), random) ? std::optional(entry) : std::nullopt;
}

}  // namespace cairn::explore
