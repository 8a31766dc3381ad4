// What the observer makes of a saved state.
#include "harness/explore/observers/observer.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::uint64_t least_looks = 200;
constexpr std::uint64_t looks_per_slow_change = 100;
constexpr double least_share_of_a_clock = 0.7;  // Of the looks before which nobody acted.
constexpr std::ptrdiff_t most_brought_about = 16;

std::vector<Fact> facts_beyond(const Facts& now, const Facts& earlier) {
  std::vector<Fact> changed;
  changed.reserve(now.list.size());
  std::set_difference(now.list.begin(), now.list.end(), earlier.list.begin(), earlier.list.end(),
                      std::back_inserter(changed));
  return changed;
}

}  // namespace

// A field that changes by itself is a clock, and is passed over. One that seldom changes tells of
// progress.
void Observer::look(const Value& state, const GameInfo& info) {
  const std::shared_ptr<const Facts> before =
      std::exchange(memory.facts, std::make_shared<const Facts>(read_facts(state, 0, info)));
  const std::vector<std::uint32_t> actors = std::exchange(memory.actors, {});
  if (!memory.first_facts) memory.first_facts = memory.facts;
  if (before->list.empty()) return;
  Rates& rates = corpus_.rates;
  if (!on_known_ground) rates.note(actors.empty(), Topic::field_changed);
  const Rate all = rates.of(Topic::field_changed);
  const std::vector<Fact> changed = facts_beyond(*memory.facts, *before);
  Feature new_field = 0;  // One stands for all, whose mixes would be countless.
  std::vector<Fact> telling;
  telling.reserve(changed.size());
  for (auto fact = changed.begin(); fact != changed.end();) {
    const Feature family = fact->family;
    if (!on_known_ground) rates.note(actors.empty(), Topic::field_changed, family);
    const Rate own = rates.of(Topic::field_changed, family);
    const bool is_clock =
        own.hits > 2 &&
        static_cast<double>(own.hits) > least_share_of_a_clock * static_cast<double>(all.hits);
    // An action that gives the state a new field may have set a timer.
    if (last_target_ && last_target_->ticks == ticks_ &&
        !std::ranges::binary_search(before->list, family, {}, &Fact::family) &&
        !std::ranges::binary_search(memory.first_facts->list, family, {}, &Fact::family))
      new_field = std::max(new_field, family);
    const bool is_slow = all.tries > least_looks && own.tries * looks_per_slow_change < all.tries;
    for (; fact != changed.end() && fact->family == family; ++fact) {
      if (is_slow && fact->is_of_one_field())
        corpus_.add_milestone(family, combine(family, fact->coarse_value));
      if (!is_clock) telling.push_back(*fact);
    }
  }
  if (!on_known_ground && memory.actions_at_look + 1 == memory.accepted_actions)
    rates.note(!telling.empty(), Topic::has_an_effect, memory.last_verb);
  memory.actions_at_look = memory.accepted_actions;
  if (!telling.empty()) memory.last_change = ticks_;
  if (new_field != 0) {
    const Feature target = combine(last_target_->verb, new_field) | 1U;
    if (memory.last_yield < ticks_)
      note_in_all_eras({.family = target_family,
                        .feature = target,
                        .verb = last_target_->verb,
                        .target = target});
  }
  std::vector<Feature> milestones;
  for (const Fact& fact : facts_beyond(*memory.facts, *memory.first_facts))
    milestones.push_back(combine(fact.family, fact.coarse_value));
  hold_milestones(memory.of_state, std::move(milestones));
  for (const Fact& fact : telling) {
    note(fact.family, fact.value);
    for (const std::uint32_t player : actors) {
      if (!contains(memory.brought_about[player], fact))
        memory.brought_about[player].push_back(fact);
    }
  }
  const std::vector<Fact>& facts = memory.facts->list;
  for (auto& [player, own] : memory.brought_about) {
    std::erase_if(own, [&](const Fact& fact) {
      return !std::binary_search(facts.begin(), facts.end(), fact);
    });
    if (std::ssize(own) > most_brought_about)
      own.erase(own.begin(), own.end() - most_brought_about);
  }
}

}  // namespace cairn::explore
