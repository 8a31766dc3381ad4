#include "harness/explore/generator/obstacles.hpp"

#include <cmath>

#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_deeds_between = 3;
constexpr std::array<Tick, 4> remedial_waits{2, 8, 32, 128};
constexpr double ticks_worth_an_action = 6;
constexpr double weight_of_a_wider_rate = 3;  // In tries.
constexpr double least_lift = 0.04;
constexpr std::uint64_t few_verbs = 4;
constexpr double hope_in_a_word = 0.15;
constexpr double most_hope_in_words = 0.6;
constexpr double hope_in_the_untried = 0.2;  // For a wait, or a deed that names the same goods.

Feature any_sort_of(std::uint32_t verb) { return combine(feature_of("verb"), verb); }

Feature sort_of_a_wait(Tick ticks) {
  return combine(feature_of("wait"), static_cast<std::uint64_t>(ticks));
}

double refined(double wider, Rate rate) { return rate.estimate(wider, weight_of_a_wider_rate); }

}  // namespace

void Obstacles::hear(const Attempt& attempt, bool is_earnest) {
  const Feature verb = any_sort_of(attempt.verb);
  if (attempt.reason != 0 && rates_.of(Topic::obstacle, attempt.reason, verb).tries == 0) {
    rates_.note(0, Topic::obstacle, attempt.reason, verb);
    rates_.note(0, Topic::obstacle, attempt.reason);
  }
  if (is_earnest) {
    follow_up(attempt, verb);
    follow_up(attempt, attempt.sort);
  }
  if (attempt.reason == 0) deeds_.push_back(attempt);
}

void Obstacles::hear_a_wait(Tick ticks) { deeds_.push_back({.sort = sort_of_a_wait(ticks)}); }

void Obstacles::hear_of_a_vain(const Remedy& remedy, const Attempt& attempt) {
  for (const Feature subject : {any_sort_of(attempt.verb), attempt.sort})
    rates_.note(0, Topic::lifts, attempt.reason, subject, remedy.sort->feature, remedy.by_another);
}

void Obstacles::lose_track() {
  deeds_.clear();
  rejections_.clear();
}

// On its player's last rejections with that verb, or that sort. To fetch materials one leaves the
// bench, so whether they have helped shows only after the way back.
void Obstacles::follow_up(const Attempt& attempt, Feature subject) {
  auto& open = rejections_[combine(attempt.player, subject)];
  for (std::size_t most_deeds = most_deeds_between;
       !open.empty() &&
       (attempt.reason == 0 || !is_checked_later(open.back().reason, attempt.reason));
       open.pop_back(), most_deeds += most_deeds_between) {
    if (open.back().deeds + most_deeds >= deeds_.size())
      judge_what_came_between(open.back(), attempt, subject);
  }
  if (attempt.reason != 0) open.push_back({attempt.reason, deeds_.size()});
}

void Obstacles::judge_what_came_between(const Rejection& earlier, const Attempt& attempt,
                                        Feature subject) {
  const auto [reason, deeds] = earlier;
  const bool is_lifted = attempt.reason != reason;
  if (deeds == deeds_.size()) rates_.note(is_lifted, Topic::lifts, reason, subject);
  for (auto rest = std::span(deeds_).subspan(deeds); !rest.empty();) {
    const Attempt& deed = rest.front();
    rest = rest.subspan(1);
    const auto overrides_it = [&](const Attempt& later) {
      return later.verb == deed.verb && later.player == deed.player;
    };
    if (std::ranges::any_of(rest, overrides_it)) continue;
    const bool by_another = deed.player != 0 && deed.player != attempt.player;
    rates_.note(is_lifted, Topic::lifts, reason, subject, deed.sort, by_another);
    if (subject == attempt.sort) continue;
    rates_.note(is_lifted, Topic::lifts, reason, deed.sort, by_another);
    if (deed.player != 0)
      rates_.note(is_lifted, Topic::lifts, reason, any_sort_of(deed.verb), by_another);
    if (deed.name != 0 && deed.name == attempt.name)
      rates_.note(is_lifted, Topic::lifts_by_name, reason, subject, deed.verb, by_another);
  }
}

bool Obstacles::is_circumstantial(const Attempt& attempt) const {
  return attempt.reason != 0 &&
         rates_.chance(Topic::lifts, attempt.reason, any_sort_of(attempt.verb)) < least_lift &&
         rates_.of(Topic::obstacle, attempt.reason).tries >
             (rates_.of(Topic::accepted, attempt.verb).hits > 0 ? 1 : few_verbs);
}

bool Obstacles::is_checked_later(Feature reason, Feature than) const {
  return rates_.of(Topic::obstacle, reason).tries < rates_.of(Topic::obstacle, than).tries;
}

// What is known of the reason is refined by what is known of it for the verb, and then for the
// sort.
std::optional<Remedy> Obstacles::remedy_for(const Attempt& attempt, const Clues& clues,
                                            std::span<const Sort> sorts,
                                            std::span<const std::uint32_t> pending,
                                            FuzzRandom& random) const {
  const Feature verb = any_sort_of(attempt.verb);
  const auto lifts = [&](auto... keys) { return rates_.of(Topic::lifts, attempt.reason, keys...); };
  const auto for_the_verb = [&](double hope, Feature deed, bool by_another) {
    return refined(refined(hope, lifts(deed, by_another)), lifts(verb, deed, by_another));
  };
  const double by_itself = refined(refined(0, lifts(verb)), lifts(attempt.sort));
  std::vector<std::pair<std::optional<Remedy>, double>> remedies{
      {std::nullopt, by_itself + least_lift}};
  const auto consider = [&](const Remedy& remedy, Feature deed, double wider, double ease) {
    const double lift =
        refined(wider, lifts(attempt.sort, deed, remedy.by_another)) - 2 * by_itself;
    if (lift > least_lift) remedies.emplace_back(remedy, lift * ease);
  };
  for (const Sort& sort : sorts) {
    if (contains(pending, sort.verb)) continue;
    const double hint = std::min(
        most_hope_in_words, hope_in_a_word * (2 * count_shared(sort.stems, clues.of_the_reason) +
                                              count_shared(sort.stems, clues.of_the_verb)));
    for (const bool by_another : {false, true}) {
      const double by_its_verb = refined(0, lifts(any_sort_of(sort.verb), by_another));
      // Where `go store` helps some verbs, another may need to go elsewhere.
      const double by_its_sort =
          std::max(refined(std::max(by_its_verb, by_another ? hint * 2 / 3 : hint),
                           lifts(sort.feature, by_another)),
                   std::min(2 * by_its_verb, 2 * hope_in_the_untried));
      double wider =
          lifts(verb, sort.feature, by_another).estimate(by_its_sort, weight_of_a_wider_rate / 2);
      if (sort.name != 0 && sort.name == attempt.name) {
        wider =
            refined(std::max(wider, by_another ? 0 : hope_in_the_untried),
                    rates_.of(Topic::lifts_by_name, attempt.reason, verb, sort.verb, by_another));
      }
      if (wider > 0) {
        consider({&sort, by_another}, sort.feature, wider,
                 std::sqrt(rates_.chance(Topic::achieved, sort.verb, sort.feature)));
      }
    }
  }
  for (const Tick ticks : remedial_waits) {
    const Feature deed = sort_of_a_wait(ticks);
    consider({.ticks = ticks}, deed, for_the_verb(hope_in_the_untried, deed, false),
             1 / (1 + static_cast<double>(ticks) / ticks_worth_an_action));
  }
  const auto promise = [](const auto& each) { return each.second * squared(each.second); };
  return weighted_pick(remedies, random, promise).first;
}

}  // namespace cairn::explore
