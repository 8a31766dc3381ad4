#include "harness/explore/observers/observer.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/process/firsts.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr Tick least_telling_wait = 32;
constexpr Tick empty_ticks_in_an_action = 3;
constexpr Tick ticks_that_cost_a_milestone = 48;
constexpr Tick ticks_for_a_known_bug =
    64;  // So that a way without one takes the place of a way with one.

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
  return memory.accepted_actions + memory.empty_ticks / empty_ticks_in_an_action +
         memory.known_bugs * ticks_for_a_known_bug;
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
  memory.accepted_actions += static_cast<Tick>(accepted);
  memory.empty_ticks += step.actions.empty() ? 1 : 0;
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
    if (!on_known_ground && step.actions.size() == step.events.rejected().size() + 1) {
      corpus_.rates.note(moves_goods, Topic::moves_goods, action.verb);
      if (action.verb < own_verbs(info))
        reach_.moves_goods[info.verbs[action.verb].name] |= moves_goods;
    }
    memory.last_pause = std::exchange(memory.idle_ticks, 0);
    if (memory.last_pause >= least_telling_wait)
      memory.verbs.add(~magnitude(static_cast<std::uint64_t>(memory.last_pause)) / 2, 0);
    memory.last_verb = action.verb;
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

}  // namespace cairn::explore
