// What gathering tries where it stands, and what comes of it.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/navigator/aiming.hpp"
#include "harness/explore/stages/gathering.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr int most_rounds = 6;  // In one visit.
constexpr std::size_t options_in_a_tick = 12;
constexpr double most_chance_to_share_a_tick = 0.5;
constexpr std::size_t most_things = 10;
constexpr std::size_t most_things_in_passing = 3;
constexpr Feature a_step = feature_of("a step");

bool can_be_aimed(std::uint32_t verb, const GameInfo& info) {
  return names_a_thing(info.verbs[verb]) || !aimed_at_a_spot({0, verb}, info, {}, {}).empty();
}

}  // namespace

bool Gathering::work() {
  const Cell cell = here();
  bool has_kept = false;
  for (int round = 0; round < most_rounds && here() == cell && !executor_.is_over(); ++round) {
    const Feature wealth_before = wealth();
    std::vector<Option> all =
        options(party_[0], std::exchange(wealth_at_last_search_, wealth_before) != wealth_before);
    // An escort may have something to hand over.
    if (round == 0 && party_.size() > 1 && visits_.empty() && whim(feature_of("pools"), 2) == 0)
      std::ranges::move(options(party_[1], true), std::back_inserter(all));
    std::vector<std::pair<Option, Effect>> refusals;
    std::set<Feature> settled;  // Sorts that have been accepted.
    bool keeps = false;
    settle();
    for (std::span<const Option> left = all;
         !left.empty() && !executor_.is_over() && (body_ || here() == cell);) {
      left = left.subspan(skip_the_rejected(left, refusals));
      if (left.empty()) break;
      const Option& option = left.front();
      left = left.subspan(1);
      if (settled.contains(option.sort) || !carry_out(option, refusals)) continue;
      settled.insert(option.sort);
      keeps = true;
    }
    undo(settled_);
    visits_[cell].may_pay = keeps || std::ranges::any_of(refusals, [](const auto& each) {
                              return each.second.is_local;
                            });
    for (const auto& [option, refusal] : refusals) {
      if (!settled.contains(option.sort) && here() == cell && make_room_for(option, refusal))
        keeps = true;
      settled.insert(option.sort);
    }
    if (!gait_ || !gait_->is_continuous() || keeps)
      territory_.sites.all[cell].has_paid |= keeps && !body_;
    if (territory_.sites.all.contains(cell)) territory_.sites.all.at(cell).is_searched = true;
    has_kept = has_kept || keeps;
    // To put a thing away and take it out again is no gain.
    if (!keeps || !wealths_.insert(wealth()).second) break;
  }
  if (body_) rates_.note(has_kept, Topic::pays_off, body_->family);
  return has_kept;
}

// With `is_richer` it tries again what may only have lacked goods.
std::vector<Gathering::Option> Gathering::options(std::uint32_t player, bool is_richer) {
  const Cell cell = here();
  const Sites& sites = territory_.sites;
  const bool is_new = !sites.is_searched(cell) || random_.one_in(16);
  const bool is_blind = context_.generator.never_rejects();
  const auto pays = [&](std::uint32_t verb) {
    return rates_.of(Topic::pays_off, verb, body_->family);
  };
  const bool knows_what_pays = body_ && rates_.of(Topic::pays_off, body_->family).hits > 1;
  std::vector<Option> all;
  for (const Sort& sort : context_.generator.sorts()) {
    const Rate gave = rates_.of(Topic::gives, sort.feature);
    // A blow gives nothing by itself, and its player may die in the same tick.
    const bool only_sheds = gave.hits == 0 && rates_.of(Topic::sheds, sort.feature).hits > 1 &&
                            !(body_ && pays(sort.verb).hits > 0);
    if ((gait_ != nullptr && gait_->is_a_step(sort.verb)) ||
        context_.generator.liking_for(sort.verb) < 1)
      continue;
    const bool has_business = gait_ == nullptr || sites.has_business(cell, sort.verb);
    // What has worked at each body so far only seems to work anywhere.
    const bool is_for_this_body =
        body_ && (pays(sort.verb).hits > 0 || can_be_aimed(sort.verb, executor_.info()));
    bool is_tried = has_business || is_for_this_body ||
                    ((is_new || body_) && !sites.works_anywhere(sort.verb)) ||
                    (is_richer && (gave.tries == 0 || gave.hits > 0 ||
                                   (!only_sheds && whim(sort.feature, 4) == 0)));
    if (is_blind && gait_ != nullptr)
      is_tried =
          (body_ && pays(sort.verb).hits > 0) ||
          happens(body_ && (!knows_what_pays || is_for_this_body) ? 2 * pays(sort.verb).estimate()
                                                                  : 0.05,
                  random_);
    if (is_tried && (!only_sheds || (executor_.goes_back_cheaply() && !is_blind) ||
                     sites.has_business(cell, sort.verb)))
      add_options(all, player, sort, has_business && !is_blind);
  }
  shuffle(all, random_);
  if (body_) {
    std::ranges::stable_sort(all, std::greater<>(), [&](const Option& option) {
      return pays(option.action.verb).estimate();
    });
  }
  for (const std::size_t way : walker_&& player == party_[0]
                                   ? territory_.map.oddly_blocked_ways(cell)
                                   : std::vector<std::size_t>()) {
    all.push_back({gait_->ways[way].action, combine(a_step, way)});
    all.back().action.player = player;
  }
  const auto jumps = territory_.map.jumps.find(cell);
  std::erase_if(all, [&](const Option& option) {
    return jumps != territory_.map.jumps.end() &&
           std::ranges::any_of(jumps->second, [&](const Map::Jump& jump) {
             return jump.action.verb == option.action.verb;
           });
  });
  return all;
}

void Gathering::add_options(std::vector<Option>& all, std::uint32_t player, const Sort& sort,
                            bool has_business) {
  const Verb& verb = executor_.info().verbs[sort.verb];
  const auto add = [&](Action action, Feature feature) {
    if (find_by(all, &Option::action, action) == nullptr && !context_.generator.shies_from(action))
      all.push_back({std::move(action), feature});
  };
  // Half of its amounts are the least, which a player can best afford.
  const auto guess = [&] {
    Action action = context_.generator.guess(player, sort).action;
    for (std::size_t place = 0; place < verb.args.size(); ++place) {
      if (verb.args[place].kind == ArgumentKind::integer && random_.one_in(2) &&
          context_.corpus.words_for(feature_of(verb.args[place].name)).size() < 2)
        action.numbers.at(place) = std::max<std::int64_t>(random_.below(2), verb.args[place].min);
    }
    return action;
  };
  for (Action& aimed : body_ ? aimed_at_a_spot(guess(), executor_.info(), own_point(), body_->at)
                             : std::vector<Action>())
    add(std::move(aimed), sort.feature);
  if (Action aimed{player, sort.verb}; body_ && takes_one_number(verb) &&
                                       count_of_few(verb.args[0]) == 0 &&
                                       set_argument(aimed, 0, ArgumentKind::integer, body_->place))
    add(std::move(aimed), sort.feature);
  if (body_ && !body_->ids.empty() && !verb.args.empty() && sort.value.text().empty()) {
    // With that alone, since the others may be ways to say something else.
    Action aimed{player, sort.verb};
    if (set_argument(aimed, 0, verb.args[0].kind, body_->ids.front()) && !names_a_thing(verb))
      add(std::move(aimed), sort.feature);
    if (names_a_thing(verb))
      add(aimed_at(body_->ids.front(), {player, sort.verb}, verb), sort.feature);
    if (context_.generator.never_rejects()) return;
  }
  if (sort.value.whole()) return add({player, sort.verb, {sort.value.integer()}}, sort.feature);
  const List things =
      names_a_thing(verb) && player == party_[0] ? things_to_try(has_business) : List();
  for (const Value& thing : things) add(aimed_at(thing, guess(), verb), sort.feature);
  for (int left = has_business || player != party_[0]
                      ? 2 * static_cast<int>(verb.args.size() - (sort.place ? 1 : 0)) + 1
                  : things.empty() ? 1
                                   : 0;
       left > 0; --left)
    add(guess(), sort.feature);
}

// Some that no player holds, and some of the leader's.
List Gathering::things_to_try(bool has_business) {
  List loose = body_ ? body_->ids : List();
  List own;
  if (const Stock* stock = executor_.stock(); stock != nullptr && (!body_ || has_business)) {
    for (const auto& [holder, lots] : stock->holders()) {
      if (executor_.observer().owners.is_a_players(holder) || loose.size() > 16 * most_things)
        continue;
      for (const Lot& lot : std::span(lots).first(std::min(lots.size(), 4 * most_things))) {
        if (!lot.id.empty() && !unwanted_.contains(feature_of(lot.goods.kind)))
          loose.push_back(lot.goods.id);
      }
    }
  }
  for (const Lot& lot : executor_.lots_of(party_[0])) {
    if (!lot.id.empty()) own.push_back(lot.goods.id);
  }
  for (auto [things, most] : {std::pair(&loose, most_things_in_passing), {&own, 1U}}) {
    shuffle(*things, random_);
    std::stable_partition(things->begin(), things->end(),
                          [&](const Value& id) { return id == executor_.memory().latest_thing; });
    things->resize(std::min(things->size(), has_business ? most_things : most));
  }
  loose.insert(loose.end(), own.begin(), own.end());
  return loose;
}

// Long shots share a tick. It gives the number of those before the first that may be accepted.
std::size_t Gathering::skip_the_rejected(std::span<const Option> options,
                                         std::vector<std::pair<Option, Effect>>& refusals) {
  std::vector<Action> actions;
  for (const Option& option : options.first(std::min(options.size(), options_in_a_tick))) {
    if (!context_.generator.takes_several_a_tick() || !executor_.goes_back_cheaply() ||
        rates_.chance(Topic::is_an_option, option.sort) > most_chance_to_share_a_tick)
      break;
    actions.push_back(option.action);
  }
  if (actions.size() < 2) return 0;
  const Cell cell = here();
  const bool any_accepted = executor_.step(actions);
  std::size_t skipped = 0;
  for (; skipped < actions.size() && contains(executor_.run().last_events().rejected(), skipped);
       ++skipped) {
    const Feature reason = reason_for(skipped, executor_.run().last_events());
    rates_.note(0, Topic::is_an_option, options[skipped].sort);
    refusals.emplace_back(
        options[skipped],
        Effect{.outcome = reason,
               .is_local = territory_.sites.note(cell, actions[skipped].verb, reason, false)});
  }
  if (any_accepted) undo(settled_);
  return any_accepted || executor_.is_over()
             ? skipped
             : skipped + skip_the_rejected(options.subspan(skipped), refusals);
}

Gathering::Effect Gathering::act(const Option& option) {
  const Action& action = option.action;
  const Cell from = here();
  const Tick began = executor_.ticks();
  const auto held = hand();
  const bool is_a_step = gait_ != nullptr && gait_->is_a_step(action.verb);
  const bool is_blind = context_.generator.never_rejects();
  const Value before = gait_ != nullptr ? executor_.view(party_[0]) : Value();
  if (is_blind || rates_.chance(Topic::is_an_option, option.sort) > 0.5) executor_.foresee_a_look();
  Effect effect{.accepted = executor_.step({action})};
  if (executor_.has_ended()) return {};
  const Events& events = executor_.run().last_events();
  effect.outcome = reason_for(0, events);
  effect.spends = std::ranges::any_of(
      events.ledger(), [](const LedgerEntry& entry) { return !entry.spent.empty(); });
  rates_.note(effect.accepted, Topic::is_an_option, option.sort);
  if (effect.accepted) {
    // A queue may be worked off in the next tick.
    executor_.wait(is_a_step                                            ? gait_->ticks - 1
                   : is_blind && executor_.memory().last_yield <= began ? 1
                                                                        : 0);
    const Value& after = executor_.view(party_[0]);
    effect.yields = executor_.memory().last_yield > began;
    note_goods(held, option, effect);
    effect.leads_away =
        gait_ != nullptr && !is_a_step && gait_->has_jumped(party_[0], before, after);
    if (gait_ != nullptr && !is_a_step) gait_->learn_floors(party_[0], before, after);
    effect.accepted = !is_blind || effect.yields || effect.leads_away;
    effect.outcome = combine(effect.leads_away, !effect.leads_away && !effect.lost.empty());
  }
  if (is_a_step && effect.accepted && here() != from) {
    const auto way = static_cast<std::size_t>(
        std::ranges::find_if(
            gait_->ways,
            [&](Way each) { return (each.action.player = action.player, each.action == action); }) -
        gait_->ways.begin());
    territory_.map.note_passage(*gait_, {from, here(), way});
  } else if (effect.leads_away) {
    territory_.map.note_cell(*gait_, from);
    territory_.map.note_cell(*gait_, here());
    territory_.map.note_jump(from, action, here());
  }

  if (!is_a_step && (!is_blind || effect.accepted))
    effect.is_local = territory_.sites.note(from, action.verb, effect.outcome, effect.accepted);
  return effect;
}

void Gathering::note_goods(const std::map<Feature, std::uint64_t>& before, const Option& option,
                           Effect& effect) {
  std::map<Feature, std::uint64_t> now = hand();
  for (const auto& [kind, count] : before) {
    if (now[kind] < count) effect.lost.insert(kind);
  }
  for (const auto& [kind, count] : now) {
    const std::uint64_t had = before.contains(kind) ? before.at(kind) : 0;
    if (count > had) effect.gained[kind] = had;
  }
  if (option.action.player != party_[0] || (context_.generator.never_rejects() && !effect.yields))
    return;
  rates_.note(!effect.gained.empty(), Topic::gives, option.sort);
  rates_.note(effect.gained.empty() && !effect.lost.empty(), Topic::sheds, option.sort);
}

}  // namespace cairn::explore
