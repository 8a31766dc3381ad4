#include "harness/explore/observers/observer.hpp"

#include <bit>
#include <boost/container/flat_map.hpp>
#include <boost/container/flat_set.hpp>
#include <numeric>

#include "harness/explore/generator/arguments.hpp"
#include "harness/process/firsts.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr Tick least_timer = 8;  // What comes sooner after an action is its effect.
constexpr Tick least_telling_wait = 32;
constexpr Tick ticks_that_cost_a_milestone = 48;
constexpr Tick longest_way_that_any_player_can_take = 12;
constexpr Tick ticks_for_a_known_bug =
    64;  // So that a way without one takes the place of a way with one.
constexpr Feature most_doublings = 2;
constexpr std::size_t most_lots = 64;
constexpr std::size_t most_lots_in_a_mix = 3;
constexpr std::size_t most_altered_things = 16;
constexpr int most_holders_counted = 8;

Feature magnitude(std::uint64_t count) { return static_cast<Feature>(std::bit_width(count)); }

Feature sort_of(const std::string& name) { return feature_of(without_numbers(name)); }

std::uint32_t bit_for(const Lot& lot) { return 1U << feature_of(lot.goods.kind) % 32; }

Feature sum_of(const auto& features) {
  return std::accumulate(features.begin(), features.end(), Feature{0});
}

}  // namespace

void History::add(Feature deed, std::uint32_t by) {
  std::shift_right(deeds.begin(), deeds.end(), 1);
  const bool is_by_another = by != 0 && player != 0 && by != player;
  deeds[0] = combine(deed, is_by_another ? 1 : 0);
  is_shared = is_shared || is_by_another;
  if (by != 0) player = by;
}

void Observer::begin(const TestRun& run) {
  if (const Stock* stock = run.checks().stock()) owners.meet(*stock);
  if (run.checks().stock() != nullptr && corpus_.see(feature_of("holders"))) {
    for (const Holding& holding : run.session().driver().holdings())
      reach_.note_holder(holding.holder, false);
  }
  situations_.clear();
  go_back({}, run);
}

void Observer::go_back(const Memory& earlier, const TestRun& run) {
  memory = earlier;
  last_target_.reset();
  last_new_code = 0;
  ticks_ = run.ticks();
  find_era();
}

Tick Observer::length() const {
  return ticks_ - memory.barren_ticks + memory.known_bugs * ticks_for_a_known_bug;
}

int Observer::score() const {
  return milestones_ - static_cast<int>(length() / ticks_that_cost_a_milestone);
}

void Observer::note_in_all_eras(News found) {
  if (on_known_ground) return;
  std::tie(found.ticks, found.length, found.score) = std::tuple(ticks_, length(), score());
  if (found.target != 0 || found.family == milestone_family)
    shown.emplace_back(found.feature, ticks_);
  if (corpus_.see(found)) news.push_back(found);
}

void Observer::note(Feature family, Feature value) {
  const Feature feature = combine(family, value);
  note_in_all_eras({.family = family, .feature = feature});
  if (on_known_ground || !notes_eras || !corpus_.leads(era_, score())) return;
  const Feature in_era = combine(feature, era_, start_, static_cast<std::uint64_t>(milestones_));
  if (corpus_.see(in_era)) news.push_back({era_, family, in_era, ticks_, length(), score()});
}

void Observer::find_era() {
  std::tie(era_, milestones_) = std::pair(feature_of("before any milestone"), 0);
  for (int latest = 0; const auto* held : {&memory.passed, &memory.of_goods, &memory.of_state}) {
    for (const Feature milestone : *held) {
      ++milestones_;
      if (const int rank = corpus_.rank(milestone); rank > latest)
        std::tie(era_, latest) = std::pair(milestone, rank);
    }
  }
}

void Observer::pass_milestone(Feature family, Feature value) {
  const Feature milestone = combine(family, value);
  if (std::ranges::binary_search(memory.passed, milestone)) return;
  corpus_.add_milestone(family, milestone);
  if (corpus_.rank(milestone) == 0) return note(family, value);
  std::vector<Feature> now = memory.passed;
  now.push_back(milestone);
  hold_milestones(memory.passed, std::move(now));
}

void Observer::hold_milestones(std::vector<Feature>& held, std::vector<Feature> now) {
  std::erase_if(now, [&](Feature milestone) { return corpus_.rank(milestone) == 0; });
  std::ranges::sort(now);
  now.erase(std::unique(now.begin(), now.end()), now.end());
  if (now == held) return;
  held.swap(now);
  find_era();
  for (const Feature milestone : held) {
    if (!std::ranges::binary_search(now, milestone)) note(milestone_family, milestone);
  }
}

void Observer::hear(const Step& step, const TestRun& run) {
  ticks_ = step.tick + 1;
  memory.known_bugs = std::ssize(run.checks().memory.past);
  const std::size_t accepted = step.actions.size() - step.events.rejected().size();
  if (accepted == 0 && !step.actions.empty()) ++memory.barren_ticks;
  const Stock* stock = run.checks().stock();
  const bool moves_goods = stock != nullptr ? !stock->changes().empty()
                                            : std::ranges::any_of(step.events.list(), &Event::loot);
  if (stock != nullptr) hear_goods(step, *stock);
  const bool yields = hear_situations(run.checks().findings().situations) || moves_goods;
  if (yields) memory.last_yield = ticks_;
  hear_actions(step, run.info(), moves_goods);
  hear_events(step, run.info());
  count_calls(step);
  if (yields && memory.idle_ticks >= least_timer) memory.last_timer = ticks_;
  hear_target(step, run.info(), stock);
  if (stock != nullptr && !on_known_ground) hear_traits(*stock);
  if (corpus_.follows_code) hear_code(step);
  const Exchanges& exchanges = run.checks().memory.exchanges;
  if (!exchanges.made().empty() && exchanges.made().back().tick == step.tick)
    hear_exchange(exchanges.distinct()[exchanges.made().back().exchange], accepted == 1);
}

bool Observer::hear_situations(const Situations& reached) {
  situations_now_ = 0;
  if (reached == situations_) return false;
  for (const auto& [situation, times] : reached) {
    if (std::exchange(situations_[situation], times) == times) continue;
    // One that comes in every tick is no event.
    if (!std::ranges::binary_search(memory.passed,
                                    combine(feature_of("situation"), feature_of(situation))))
      situations_now_ += feature_of(situation);
    pass_milestone(feature_of("situation"), feature_of(situation));
  }
  return situations_now_ != 0;
}

void Observer::hear_actions(const Step& step, const GameInfo& info, bool moves_goods) {
  History in_this_tick;
  for (std::size_t i = 0; i < step.actions.size(); ++i) {
    if (!step.accepted(i)) continue;
    const Action& action = step.actions[i];
    if (!contains(memory.actors, action.player)) memory.actors.push_back(action.player);
    if (!on_known_ground && step.actions.size() == step.events.rejected().size() + 1)
      corpus_.rates.note(moves_goods, Topic::moves_goods, action.verb);
    if (const Tick waited = std::exchange(memory.idle_ticks, 0); waited >= least_telling_wait)
      memory.verbs.add(~magnitude(static_cast<std::uint64_t>(waited)) / 2, 0);
    memory.verbs.add(action.verb, action.player);
    const auto& verbs = memory.verbs.deeds;
    note(combine(feature_of("two verbs"), action.verb), combine(verbs[0], verbs[1]));
    note(feature_of("three verbs"), combine(verbs[0], verbs[1], verbs[2]));
    in_this_tick.add(action.verb, action.player);
    const std::vector<Argument>& arguments = info.verbs[action.verb].args;
    for (std::size_t place = 0; place < arguments.size(); ++place) {
      if (arguments[place].kind == ArgumentKind::name)
        note(combine(feature_of("name"), action.verb, place), feature_of(action.text(place)));
      if (arguments[place].kind == ArgumentKind::id) hear_thing(action, place, moves_goods);
    }
  }
  if (in_this_tick.deeds[0] == 0) ++memory.idle_ticks;
}

// An action that is accepted by a new way through the code is a target, whatever it changes.
void Observer::hear_code(const Step& step) {
  Feature fresh = 0;
  for (const std::uint64_t line : step.events.new_code) {
    shown.emplace_back(combine(code_family, line), ticks_);
    if (!on_known_ground && corpus_.see(combine(code_family, line))) fresh += combine(line, 0);
  }
  if (fresh == 0) return;
  last_new_code = ticks_;
  const bool has_a_cause = last_target_ && last_target_->ticks == ticks_;
  note_in_all_eras({.family = code_family,
                    .feature = fresh,
                    .verb = has_a_cause ? last_target_->verb : 0,
                    .target = has_a_cause ? last_target_->target : 0,
                    .yields = memory.last_yield == ticks_});
}

void Observer::count_calls(const Step& step) {
  const Calls& calls = step.events.calls;
  // No reply tells of the calls that an action makes after a sleep.
  const std::size_t unseen = calls.has_a_sleeper() ? 1 : 0;
  for (std::size_t i = 0; i < calls.places.size() && !on_known_ground; ++i) {
    const std::size_t seen = calls.places[i].size();
    if (i >= step.actions.size()) {
      if (seen > 0) corpus_.rates.note(seen, Topic::calls);
    } else if (seen + unseen > 0 && step.accepted(i)) {
      corpus_.rates.note(seen + unseen, Topic::calls, step.actions[i].verb);
    }
  }
}

void Observer::hear_thing(const Action& action, std::size_t place, bool moves_goods) {
  const Value id = argument_of(action, place, ArgumentKind::id);
  if (!moves_goods || id == memory.reserved_thing)
    memory.reserved_thing = moves_goods ? Value() : id;
  History& thing = memory.things[Origins::number_of(action, place)];
  thing.add(combine(action.verb, place), action.player);
  const auto& deeds = thing.deeds;
  if (contains(memory.altered_things, id))
    note(feature_of("on an altered thing"), combine(deeds[0], deeds[1], deeds[2]));
  note(feature_of("two on a thing"), combine(deeds[0], deeds[1]));
  note(feature_of("three on a thing"), combine(deeds[0], deeds[1], deeds[2]));
  note(feature_of("four on a thing"), combine(deeds[0], deeds[1], deeds[2], deeds[3]));
}

void Observer::hear_events(const Step& step, const GameInfo& info) {
  for (const Event& event : step.events.list()) {
    if (event.kind == "reject") {
      if (on_known_ground) continue;
      const std::uint32_t verb =
          step.actions[static_cast<std::size_t>(event.fields["index"].integer())].verb;
      const std::string reason = without_numbers(abridge(event.fields["reason"].text(), 80));
      reach_.note_rejection(info.verbs[verb].name, reason);
      note(feature_of("rejection"), combine(verb, feature_of(reason)));
      shown.emplace_back(combine(verb, feature_of(reason)), ticks_);
    } else if (event.kind == late_rejection_event) {
      const std::string& verb = event.fields["do"].text();
      const std::string reason = without_numbers(abridge(event.fields["reason"].text(), 80));
      reach_.note_rejection(verb, reason);
      note(feature_of("rejection"), combine(feature_of(verb), feature_of(reason)));
    } else if (event.kind == progress_event) {
      for (const auto& [name, value] : event.fields.members()) {
        const double number = std::clamp(value.real().value_or(0), -0x1p62, 0x1p62);
        reach_.note_progress(name, number);
        Firsts::note(
            "progress",
            fmt::format("{} {}", name,
                        roughly(static_cast<std::int64_t>(std::max(number, 0.0)), 24, 2) / 2));
        pass_milestone(combine(feature_of(progress_event), feature_of(name)),
                       combine(0, roughly(static_cast<std::int64_t>(number), 24, 2)));
        note(combine(feature_of(name), 0),
             combine(0, roughly(static_cast<std::int64_t>(number), 1'024, 8)));
      }
    } else if (!contains(goods_event::loot_kinds, event.kind) && event.kind != goods_event::entry) {
      pass_milestone(feature_of("event"), feature_of(event.kind));
      if (on_known_ground) continue;
      for (const Fact& fact : read_facts(event.fields, 0, info).list) {
        if (fact.is_of_one_field())
          note(feature_of(event.kind), combine(fact.family, fact.coarse_value));
      }
    }
  }
}

void Observer::hear_goods(const Step& step, const Stock& stock) {
  for (const Regrouping& regrouping : stock.regroupings()) {
    if (!regrouping.lot.id.empty()) memory.latest_thing = regrouping.lot.goods.id;
  }
  if (step.tick > 0 && stock.changes().empty() && step.events.ledger().empty()) return;
  owners.meet(stock);
  if (!on_known_ground) owners.learn(step, stock);
  count_goods(stock);
  for (const auto& [holder, lot, before] : stock.changes()) {
    if (lot.count > before && !lot.id.empty()) memory.latest_thing = lot.goods.id;
    reach_.note_holder(holder, /*is_touched=*/true);
    if (on_known_ground) continue;
    const Feature whose = sort_of(holder);
    const auto lots = stock.holders().find(holder);
    note(combine(feature_of("lots"), whose),
         combine(0, roughly(lots != stock.holders().end() ? std::ssize(lots->second) : 0, 64, 4)));
    // Such as what lies in a crafting grid.
    if (lots != stock.holders().end() && lots->second.size() <= most_lots_in_a_mix) {
      Feature mix = 0;
      for (const Lot& each : lots->second)
        mix += combine(feature_of(each.goods.kind),
                       static_cast<std::uint64_t>(std::min(each.listings, 3)));
      note(combine(feature_of("mix"), whose), mix);
    }
    note(feature_of("count"), combine(whose, feature_of(lot.goods.kind),
                                      roughly(static_cast<std::int64_t>(lot.count), 8, 2)));
    reach_.note_kind(lot.goods.kind);
    if (lot.count > before) note(milestone_family, whose);
  }
  for (const LedgerEntry& entry : step.events.ledger()) {
    for (const Goods& goods : entry.made) {
      if (!goods.id.is_null() && find_by(entry.spent, &Goods::id, goods.id) != nullptr &&
          !contains(memory.altered_things, goods.id) &&
          memory.altered_things.size() < most_altered_things)
        memory.altered_things.push_back(goods.id);
      if (const Goods* before = find_by(entry.spent, &Goods::kind, goods.kind);
          goods.id.is_null() && before != nullptr && before->rolls != goods.rolls &&
          memory.altered_stacks.size() < most_altered_things)
        memory.altered_stacks.push_back(likeness_of(goods));
    }
    if (entry.source.empty()) continue;
    reach_.note_source(without_numbers(entry.source));
    pass_milestone(feature_of("source"), sort_of(entry.source));
  }
}

// Each kind that a player holds, each doubling of it, and how full their bag is.
void Observer::count_goods(const Stock& stock) {
  std::vector<Feature> milestones;
  milestones.reserve(most_lots);
  for (int holders = 0; const auto& owned : owners.holders()) {
    const auto holder = stock.holders().find(owned.first);
    if (holder == stock.holders().end()) continue;
    if (++holders > most_holders_counted) break;
    const auto lots = std::span(holder->second).first(std::min(holder->second.size(), most_lots));
    boost::container::small_flat_map<Feature, std::uint64_t, 16> counts;
    for (const Lot& lot : lots) counts[feature_of(lot.goods.kind)] += lot.count;
    for (std::size_t some = 1; some <= lots.size(); some += 1 + some / 8)
      corpus_.add_milestone(feature_of("lots"),
                            milestones.emplace_back(combine(feature_of("lots"), some, 0)));
    for (const auto& [kind, count] : counts) {
      for (Feature size = 1; size <= std::min<Feature>(magnitude(count), most_doublings); ++size)
        corpus_.add_milestone(combine(feature_of("kind"), kind % 8),
                              milestones.emplace_back(combine(kind, size)));
    }
  }
  hold_milestones(memory.of_goods, std::move(milestones));
}

void Observer::hear_exchange(const Exchange& exchange, bool has_one_cause) {
  std::array<double, 2> sides{};
  for (const auto& [resource, amount] : exchange.yield)
    sides.at(amount > 0 ? 1 : 0) += static_cast<double>(amount);
  if (sides[1] == 0) return;
  const Feature kinds = sort_of(exchange.text);
  pass_milestone(feature_of("exchanged"), kinds);
  if (!has_one_cause) return;
  note_in_all_eras({.family = exchange_family, .feature = combine(exchange_family, kinds)});
  note_in_all_eras({.family = price_family,
                    .feature = combine(kinds, std::bit_cast<std::uint64_t>(sides[0] / sides[1]))});
}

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
  for (const Event& event : step.events.list()) {
    if (event.loot && stock == nullptr) parts.insert(feature_of(event.kind));
  }
  for (const auto& [holder, lot, before] :
       stock != nullptr ? std::span(stock->changes()) : std::span<const LotChange>()) {
    parts.insert(combine(sort_of(holder), lot.id.empty(), lot.count > before,
                         lot.count == 0 && cause != nullptr && !owners.owns(cause->player, holder),
                         is_altered(lot),
                         !lot.id.empty() && lot.goods.id == memory.reserved_thing));
    details.insert(feature_of(lot.goods.kind));
    kinds |= bit_for(lot);
    odd_counts += (lot.count + before) % 2;
    if (owners.is_a_players(holder)) holders.insert(holder);
  }
  for (const LedgerEntry& entry : step.events.ledger()) parts.insert(sort_of(entry.source));
  if (parts.empty()) parts.insert(situations_now_);
  const std::size_t parts_of_goods = parts.size();
  if (stock != nullptr && stock->changes().empty()) {
    for (const auto& [holder, lot, more_listings] : stock->regroupings()) {
      parts.insert(
          combine(sort_of(holder), std::clamp(more_listings, -1, 1) + 1, lot.contents > 0));
      kinds |= bit_for(lot);
    }
  }
  if (const auto& places = step.events.calls.places; cause != nullptr && !places.empty()) {
    for (const std::string& place : places[static_cast<std::size_t>(cause - step.actions.data())])
      parts.insert(feature_of(place));
  }
  if (cause != nullptr) {
    details.insert(feature_of(info.verbs[cause->verb].args.empty() ||
                                      info.verbs[cause->verb].args[0].kind != ArgumentKind::name
                                  ? ""
                                  : cause->text(0)));
    if (ticks_ > longest_way_that_any_player_can_take && cause->player != cast_.leader())
      details.insert(1);
  }
  // An action may only have come in the tick of a timer.
  const auto came_by_itself = [&](Feature pause) {
    return corpus_.has_landmark(combine(pause, 0, holders.size() > 1, sum_of(parts)) | 1U);
  };
  if (cause != nullptr && (came_by_itself(0) || (is_real_time && came_by_itself(1)))) return;
  const Feature verb = cause != nullptr ? cause->verb + 2 : memory.idle_ticks < least_timer ? 1 : 0;
  const Feature target = combine(verb, past, holders.size() > 1, sum_of(parts)) | 1U;
  if (cause != nullptr) last_target_ = {.ticks = ticks_, .verb = verb, .target = target};
  const std::size_t known = news.size();
  const bool yields = memory.last_yield == ticks_ || parts.size() > parts_of_goods;
  note_in_all_eras({.family = target_family,
                    .feature = target,
                    .verb = verb,
                    .target = target,
                    .kinds = kinds,
                    .yields = yields,
                    .has_a_past = past != 0});
  // What is left over from a division may go anywhere.
  if (odd_counts > 0) shown.emplace_back(combine(target, odd_counts), ticks_);
  const News variant{.family = variant_family,
                     .feature = combine(target, sum_of(details)),
                     .verb = verb,
                     .target = target,
                     .kinds = kinds,
                     .yields = yields,
                     .has_a_past = past != 0};
  const bool is_the_target_itself = news.size() > known;
  note_in_all_eras(variant);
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
                        .kinds = bit_for(lot),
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
        (stock != nullptr && !stock->holds(id_key(argument_of(action, place, ArgumentKind::id))) &&
         stock->changes().empty()))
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
    if (owners.is_a_players(holder) || !lot.id.empty() || memory.holders.size() > most_lots)
      continue;
    History& history = memory.holders[feature_of(holder)];
    history.add(action.verb, action.player);
    is_shared = is_shared || history.is_shared;
  }
  return (is_shared ? 1 : 0) + (any_altered ? 2 : 0);
}

}  // namespace cairn::explore
