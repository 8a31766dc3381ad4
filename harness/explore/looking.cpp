// What the scout makes of a saved state.
#include <numeric>

#include "harness/explore/scout.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

constexpr Feature looks = feature_of("looks");

constexpr std::uint64_t least_looks = 200;
constexpr std::uint64_t looks_per_slow_change = 100;
constexpr std::ptrdiff_t most_brought_about = 16;

}  // namespace

// An action that leaves the signature as it is, such as a blow, has done something that it misses.
void Scout::follow_signature(Feature signature, bool has_acted) {
  auto& signatures = memory.signatures;
  const bool is_as_before = !signatures.empty() && signatures.back().signature == signature;
  if (is_as_before && !has_acted) return;
  if (on_known_ground || is_as_before) signatures.clear();
  const auto same = std::ranges::find(signatures, signature, &Waypoint::signature);
  if (same == signatures.end()) return signatures.push_back({signature, ticks_, wasted_});
  memory.detours.push_back({same->ticks, ticks_});
  wasted_ = same->wasted + ticks_ - same->ticks;
  signatures.erase(same + 1, signatures.end());
}

// A field that changes by itself is a clock, and is passed over. One that seldom changes tells of
// progress. One that some verb often changes is controlled by that.
void Scout::look(const Value& state, const GameInfo& info) {
  const std::shared_ptr<const Facts> before =
      std::exchange(memory.facts, std::make_shared<const Facts>(read_facts(state, 0, info)));
  const auto deeds = std::exchange(memory.deeds, {});
  const std::vector<Fact>& facts = memory.facts->list;
  if (!memory.first_facts) memory.first_facts = memory.facts;
  if (before->list.empty()) return;
  std::vector<Fact> changed;
  changed.reserve(facts.size());
  const auto find_changes_since = [&](const Facts& earlier) {
    changed.clear();
    std::set_difference(facts.begin(), facts.end(), earlier.list.begin(), earlier.list.end(),
                        std::back_inserter(changed));
  };
  find_changes_since(*before);
  Rates& rates = archive_.rates;
  if (!on_known_ground) rates.note(looks, deeds.empty());
  const Feature sole_verb =
      deeds.size() == 1 && !on_known_ground ? deed_of(deeds.front().second) : 0;
  if (sole_verb != 0) rates.note(sole_verb, true);
  const Rates::Rate all = rates.of(looks);
  std::vector<Fact> telling;
  telling.reserve(changed.size());
  for (auto fact = changed.begin(); fact != changed.end();) {
    const Feature family = fact->family;
    if (!on_known_ground) rates.note(family, deeds.empty());
    const Rates::Rate own = rates.of(family);
    const bool is_clock = own.hits > 2 && own.hits * 10 > all.hits * 7;
    if (sole_verb != 0 && !is_clock) {
      rates.note(combine(sole_verb, family), true);
      const std::uint64_t times = rates.of(sole_verb).tries;
      if (times > 8 && rates.of(combine(sole_verb, family)).tries * 10 > times * 3)
        rates.note(combine(is_controlled, family), true);
    }
    const bool is_slow = all.tries > least_looks && own.tries * looks_per_slow_change < all.tries;
    for (; fact != changed.end() && fact->family == family; ++fact) {
      if (is_slow && fact->is_of_one_field())
        archive_.add_milestone(family, combine(family, fact->coarse_value));
      if (!is_clock) telling.push_back(*fact);
    }
  }
  find_changes_since(*memory.first_facts);
  std::vector<Feature> milestones;
  milestones.reserve(changed.size());
  for (const Fact& fact : changed) milestones.push_back(combine(fact.family, fact.coarse_value));
  hold_milestones(memory.of_state, std::move(milestones));
  for (const Fact& fact : telling) {
    note(fact.family, fact.value);
    for (const auto& [player, verb] : deeds) {
      if (!contains(memory.brought_about[player], fact))
        memory.brought_about[player].push_back(fact);
    }
  }
  Feature signature = 0;
  for (const auto* held : {&memory.of_goods, &memory.of_state})
    signature += std::accumulate(held->begin(), held->end(), Feature{0});
  for (const Fact& fact : changed) {
    if (fact.is_of_one_field() && rates.of(combine(is_controlled, fact.family)).tries > 4)
      signature += combine(fact.family, fact.value);
  }
  follow_signature(signature, !deeds.empty());
  for (auto& [player, own] : memory.brought_about) {
    std::erase_if(own, [&](const Fact& fact) {
      return !std::binary_search(facts.begin(), facts.end(), fact);
    });
    if (std::ssize(own) > most_brought_about)
      own.erase(own.begin(), own.end() - most_brought_about);
  }
}

}  // namespace cairn
