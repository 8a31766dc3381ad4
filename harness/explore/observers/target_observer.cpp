// Which ticks are targets for the mutators, and which goods stand out.
#include <boost/container/flat_set.hpp>
#include <numeric>

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/observers/observer.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr Tick longest_way_that_any_player_can_take = 12;
constexpr Tick longest_deal = 16;
constexpr std::size_t most_holders_with_a_past = 64;

bool gives_once(const LedgerEntry& entry) { return !entry.source.empty() && !entry.renews; }

void note_a_shift(Rates& rates, std::uint32_t verb, Feature aspect, Feature kind) {
  if (rates.of(Topic::shifts, verb, aspect, kind).hits > 0) return;
  rates.note(1, Topic::shifts, verb, aspect, kind);
  rates.note(1, Topic::shifts, verb, aspect);
}

Feature sum_of(const auto& features) {
  return std::accumulate(features.begin(), features.end(), Feature{0});
}

}  // namespace

// A tick is a target if one action, or time alone, is the cause of all that happened in it.
void Observer::hear_target(const Step& step, const GameInfo& info, const Stock* stock) {
  const bool is_alone = step.actions.size() == step.events.rejected().size() + 1;
  const bool is_real_time = corpus_.gait && corpus_.gait->is_continuous();
  const Action* cause = nullptr;
  for (std::size_t i = 0; i < step.actions.size(); ++i) {
    const bool is_a_step = corpus_.gait && corpus_.gait->is_a_step(step.actions[i].verb);
    if (!step.accepted(i) ||
        (is_a_step && (is_real_time || !is_alone || memory.last_yield < ticks_)))
      continue;
    if (std::exchange(cause, &step.actions[i]) != nullptr) return;
  }
  if (cause == nullptr && memory.last_yield < ticks_) return;
  const Feature past = cause != nullptr ? past_of(*cause, info, stock) : 0;
  if (on_known_ground) return;
  boost::container::small_flat_set<Feature, 8> parts;
  boost::container::small_flat_set<Feature, 8> details{situations_now_};
  boost::container::small_flat_set<std::string_view, 4> holders;
  std::uint64_t odd_counts = 0;
  std::uint32_t kinds = 0;
  std::uint32_t gained = 0;
  std::uint32_t lost = 0;
  bool is_contested = false;
  boost::container::small_flat_set<Feature, 8> aspects;
  for (const Event& event : step.events.list()) {
    if (event.loot && stock == nullptr) parts.insert(feature_of(event.kind));
  }
  for (const auto& [holder, lot, before] :
       stock != nullptr ? std::span(stock->changes()) : std::span<const LotChange>()) {
    const Feature sort = sort_of(holder);
    const Feature aspect = aspect_of_a_change(sort, lot.count > before);
    const Feature kind = feature_of(lot.goods.kind);
    parts.insert(combine(sort, lot.id.empty(), lot.count > before,
                         lot.count == 0 && cause != nullptr && !owners.owns(cause->player, holder),
                         is_altered(lot),
                         !lot.id.empty() && lot.goods.id == memory.reserved_thing));
    details.insert(kind);
    aspects.insert({aspect, kind});
    if (cause != nullptr) note_a_shift(corpus_.rates, cause->verb, aspect, kind);
    kinds |= bit_of_a_kind(lot.goods.kind);
    (lot.count > before ? gained : lost) |= bit_of_a_kind(lot.goods.kind);
    odd_counts += (lot.count + before) % 2;
    if (owners.is_a_players(holder)) holders.insert(holder);
    is_contested = is_contested || (lot.count < before && !owners.is_a_players(holder));
  }
  for (const LedgerEntry& entry : step.events.ledger()) parts.insert(sort_of(entry.source));
  if (parts.empty()) parts.insert(situations_now_);
  const std::size_t parts_of_goods = parts.size();
  if (stock != nullptr && stock->changes().empty()) {
    for (const auto& [holder, lot, more_listings] : stock->regroupings()) {
      parts.insert(
          combine(sort_of(holder), std::clamp(more_listings, -1, 1) + 1, lot.contents > 0));
      if (more_listings > 0) aspects.insert(aspect_of_a_change(sort_of(holder), true));
      kinds |= bit_of_a_kind(lot.goods.kind);
    }
  }
  if (const auto& places = step.events.calls.places; cause != nullptr && !places.empty()) {
    for (const std::string& place : places[static_cast<std::size_t>(cause - step.actions.data())])
      parts.insert(feature_of(place));
  }
  if (cause != nullptr) {
    details.insert(mode_of(*cause, info.verbs[cause->verb]));
    if (ticks_ > longest_way_that_any_player_can_take && cause->player != cast_.leader())
      details.insert(1);
  }
  // An action may only have come in the tick of a timer.
  const auto came_by_itself = [&](Feature pause) {
    return corpus_.has_landmark(combine(pause, 0, holders.size() > 1, sum_of(parts)) | 1U);
  };
  if (cause != nullptr && memory.last_yield == ticks_ && memory.last_pause >= least_timer &&
      corpus_.rates.chance(Topic::moves_goods, cause->verb) < seldom / 4)
    return;
  if (cause != nullptr && (came_by_itself(0) || (is_real_time && came_by_itself(1)))) return;
  const Feature verb = cause != nullptr                  ? by_an_action(cause->verb)
                       : memory.idle_ticks < least_timer ? by_an_earlier_action
                                                         : by_a_timer;
  const Feature target = combine(verb, past, holders.size() > 1, sum_of(parts)) | 1U;
  if (cause != nullptr) last_target_ = {.ticks = ticks_, .verb = verb, .target = target};
  const std::size_t known = news.size();
  News found{.family = target_family,
             .feature = target,
             .verb = verb,
             .target = target,
             .kinds = kinds,
             .yields = memory.last_yield == ticks_ || parts.size() > parts_of_goods,
             .takes = lost != 0,
             .gives = gained != 0,
             .is_contested = is_contested,
             .has_a_past = past != 0,
             .is_a_deal = memory.verbs.is_shared && length() <= longest_deal,
             .gives_once = std::ranges::any_of(step.events.ledger(), gives_once),
             .is_an_exchange = (gained & ~lost) != 0 && (lost & ~gained) != 0};
  std::copy_n(aspects.begin(), std::min(aspects.size(), found.aspects.size()),
              found.aspects.begin());
  note_in_all_eras(found);
  // What is left over from a division may go anywhere.
  if (odd_counts > 0) shown.emplace_back(combine(target, odd_counts), ticks_);
  std::tie(found.family, found.feature) =
      std::pair(variant_family, combine(target, sum_of(details)));
  const bool is_the_target_itself = news.size() > known;
  note_in_all_eras(found);
  if (is_the_target_itself) news.resize(known + 1);
}

void Observer::hear_traits(const Stock& stock) {
  const auto hear = [&](const std::string& holder, const Lot& lot) {
    const auto note_trait = [&](std::string_view name, Feature value) {
      const Feature roll = combine(trait_family, feature_of(name)) | 1U;
      note_in_all_eras({.family = trait_family,
                        .feature = combine(roll, value),
                        .verb = roll,
                        .target = roll,
                        .kinds = bit_of_a_kind(lot.goods.kind),
                        .yields = true});
    };
    if (!owners.is_a_players(holder)) return;
    if (lot.contents > 0) note_trait("", 0);
    for (const auto& [name, roll] : lot.goods.rolls.members()) {
      if (roll.real() != 0.0)
        note_trait(name, combine(roughly(roll.integer(), 1, 1), feature_of(roll.text())));
    }
  };
  for (const auto& [holder, lot, before] : stock.changes()) {
    if (lot.count > before && ticks_ > 1) hear(holder, lot);
  }
  for (const Regrouping& regrouping : stock.regroupings()) hear(regrouping.holder, regrouping.lot);
}

bool Observer::is_altered(const Lot& lot) const {
  return lot.contents > 0 || (lot.id.empty() ? contains(memory.altered_stacks, lot.likeness)
                                             : contains(memory.altered_things, lot.goods.id));
}

// Whether another player has had a hand in the things that it names or moves, or the chests and
// piles that it touches, and whether such a thing was altered.
Feature Observer::past_of(const Action& action, const GameInfo& info, const Stock* stock) {
  bool is_shared = false;
  bool any_altered = false;
  const std::vector<Argument>& arguments = info.verbs[action.verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    if (arguments[place].kind != ArgumentKind::id ||
        (stock != nullptr && (!stock->changes().empty() ||
                              !stock->holds(id_key(argument_of(action, place, ArgumentKind::id))))))
      continue;
    is_shared = is_shared || memory.things[Origins::number_of(action, place)].is_shared;
    any_altered = any_altered ||
                  contains(memory.altered_things, argument_of(action, place, ArgumentKind::id));
  }
  for (const auto& [holder, lot, before] :
       stock != nullptr ? std::span(stock->changes()) : std::span<const LotChange>()) {
    any_altered = any_altered || is_altered(lot);
    if (const auto thing = memory.things.find(lot.goods.id.whole().value_or(-1));
        thing != memory.things.end())
      is_shared = is_shared || thing->second.is_shared;
    if (owners.is_a_players(holder) || !lot.id.empty() ||
        memory.holders.size() > most_holders_with_a_past)
      continue;
    History& history = memory.holders[feature_of(holder)];
    history.add(action.verb, action.player);
    is_shared = is_shared || history.is_shared;
  }
  return (is_shared ? 1 : 0) + (any_altered ? 2 : 0);
}

}  // namespace cairn::explore
