// Which of its options gathering carries out, and how often.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/stages/gathering.hpp"

namespace cairn::explore {
namespace {

constexpr int most_repeats = 40;
constexpr int most_blows = 200;  // Of a verb that has been seen to pay off.
constexpr int most_practice = 10;
constexpr int most_misses = 8;  // In a row, as during a cooldown.
constexpr Tick longest_task = 256;
constexpr Tick ticks_between_glances = 16;
constexpr int most_sheddings = 4;
constexpr std::size_t most_stacks_hoarded = 48;
constexpr std::int64_t steps_after_a_feat = 1'200;

}  // namespace

// Two or three products, most likely those that were found last, and all that goes into them.
void Gathering::choose_ambitions() {
  const auto& recipes = territory_.recipes;
  const auto lateness = [&](const auto& recipe) {
    return ambitions_.contains(recipe.first)
               ? 0
               : squared(1 + context_.corpus.rank(combine(recipe.first, 1)));
  };
  for (int left = random_.between(2, 3); left > 0 && !recipes.empty(); --left) {
    for (std::vector kinds{weighted_pick(recipes, random_, lateness).first}; !kinds.empty();) {
      const Feature kind = kinds.back();
      kinds.pop_back();
      if (ambitions_.insert(kind).second && recipes.contains(kind))
        kinds.insert(kinds.end(), recipes.at(kind).begin(), recipes.at(kind).end());
    }
  }
}

std::uint64_t Gathering::appetite_for(Feature product) const {
  if (!territory_.recipes.contains(product)) return 2;
  if (ambitions_.empty()) return std::array{0U, 1U, 2U, 2U, 2U, 3U, 8U}.at(whim(product, 7));
  if (!ambitions_.contains(product)) return 0;
  return is_useful(product) ? 2 + whim(product, 2) : 1;
}

bool Gathering::is_useful(Feature kind) const {
  return std::ranges::any_of(territory_.sites.all, [&](const auto& site) {
    return std::ranges::any_of(
        site.second.prices, [&](const std::set<Feature>& price) { return price.contains(kind); });
  });
}

// Each run has its own appetite for each kind, which is less for what must be paid for.
bool Gathering::is_wanted(const Option& option, const Effect& effect) {
  if (effect.leads_away) return false;
  if (option.action.player != party_[0]) return !effect.gained.empty();
  const bool is_first = !done_.contains(deed_here(option));
  const auto is_missed = [&](const auto& gain) {
    const auto& [kind, held] = gain;
    if (unwanted_.contains(kind)) return false;
    return effect.lost.empty() ? is_first || hoards_ || held < 4 + whim(kind, 8)
                               : held < appetite_for(kind);
  };
  if (!effect.gained.empty()) return std::ranges::any_of(effect.gained, is_missed);
  const std::uint32_t verb = option.action.verb;
  if (gait_ != nullptr && (gait_->is_a_step(verb) || (body_ && effect.lost.empty()))) return true;
  const bool is_bound_to_here =
      gait_ != nullptr &&
      (effect.lost.empty() ? territory_.sites.works_in_places(verb) : effect.is_local);
  // Elsewhere nothing tells a lever from logging out.
  if (!is_bound_to_here && (!is_first || whim(option.sort + 2, gait_ != nullptr ? 8 : 2) != 0) &&
      !(gait_ == nullptr && effect.spends))
    return false;
  if (effect.lost.empty()) return true;
  return effect.spends ? whim(option.sort, 8) > 0
                       : is_first && whim(verb + 3, 4) == 0 && !is_useful(*effect.lost.begin());
}

// Again while it is wanted. What moves no goods is repeated until they do, like blows.
bool Gathering::carry_out(const Option& option, std::vector<std::pair<Option, Effect>>& refusals) {
  const std::uint32_t verb = option.action.verb;
  const Feature family = body_ ? body_->family : 0;
  const Rate paid = rates_.of(Topic::pays_off, verb, family);
  const bool is_blind = context_.generator.never_rejects();
  // A gain may be worth more than its goods, as with experience.
  const int practice = whim(option.sort + 1, 2) == 0 ? most_practice : 0;
  const int most = paid.hits > 0 ? most_blows
                   : happens(6 * paid.estimate() - 1, random_) || (body_ && random_.one_in(4))
                       ? most_repeats
                       : 1;
  bool has_kept = false;
  bool has_paid = false;
  int blows = 0;
  for (int done = 0, misses = 0, vain = 0;
       done < most_repeats && blows < most && vain <= most_misses && !executor_.is_over();) {
    const Effect effect = act(option);
    if (!effect.accepted) {
      if (done + blows == 0 && !is_blind) refusals.emplace_back(option, effect);
      const std::optional<Body> now = body_ && is_blind ? body_named(body_->name) : std::nullopt;
      if (has_changed(now)) std::tie(blows, misses) = std::pair(blows + 1, 0);
      const bool may_recover =
          is_blind ? now && (blows > 0 || paid.hits > 0) && !(has_paid && blows == 0)
                   : done + blows > 0 && rates_.chance(Topic::recovers, verb) > 0.1;
      if (misses == most_misses && !is_blind) rates_.note(0, Topic::recovers, verb);
      if (!may_recover || ++misses > most_misses) break;
      if (Goal goal{here(), body_}; misses == most_misses / 2 && body_)
        walk_to(goal, /*stops_on_the_way=*/false);
      if (!is_blind) executor_.wait(executor_.info().tick_ns > 0 ? 1 : 0);
      continue;
    }
    if (std::exchange(misses, 0) > 0 && !is_blind) rates_.note(1, Topic::recovers, verb);
    const bool is_practice =
        done > 0 && done < practice && !effect.gained.empty() && effect.lost.empty();
    if (executor_.run().over() || (!is_wanted(option, effect) && !is_practice &&
                                   !(blows > 0 && effect.lost.empty() && !effect.leads_away))) {
      undo(settled_);
      break;
    }
    const bool is_first = done_.insert(deed_here(option)).second;
    has_kept = has_kept || is_first || effect.yields;
    has_paid = has_paid || (effect.yields && effect.lost.empty() && (body_ || blows > 0));
    if (effect.gained.empty() && is_first) ++deeds_;
    keep(option, effect);
    if (effect.yields && effect.gained.empty() && !body_) break;
    ++(effect.yields ? done : blows);
    // A blow may be accepted though it hits nothing.
    if (body_ && !effect.yields)
      vain =
          has_changed(body_named(body_->name)) || !showing_wounds_.contains(family) ? 0 : vain + 1;
  }
  if (body_ && blows > 0 && !has_paid && wait_for_it(option)) has_kept = true;
  if (blows > 1 || (body_ && most > 1) || has_paid)
    rates_.note(has_paid, Topic::pays_off, verb, family);
  return has_kept;
}

// Since it was last looked at.
bool Gathering::has_changed(const std::optional<Body>& now) {
  if (!now || !body_ || now->looks(clocks_) == body_->looks(clocks_)) return false;
  body_->traits = now->traits;
  showing_wounds_.insert(now->family);
  return true;
}

// What was begun on a body may only need time, as a spell or a siege does.
bool Gathering::wait_for_it(const Option& option) {
  const Rate rate = rates_.of(Topic::pays_off, option.action.verb, body_->family, longest_task);
  if (executor_.info().tick_ns == 0 || !executor_.goes_back_cheaply() ||
      !happens(squared(2 * rate.estimate()), random_))
    return false;
  const Tick began = executor_.ticks();
  const auto held = hand();
  while (hand() == held && executor_.ticks() < began + longest_task && !executor_.is_over())
    executor_.wait(ticks_between_glances);
  Effect effect{.accepted = true, .is_local = true, .yields = true};
  note_goods(held, option, effect);
  const bool has_paid = !effect.gained.empty();
  rates_.note(has_paid, Topic::pays_off, option.action.verb, body_->family, longest_task);
  has_paid ? keep(option, effect) : undo(settled_);
  return has_paid;
}

void Gathering::keep(const Option& option, const Effect& effect) {
  if (effect.spends && !effect.lost.empty())
    territory_.sites.all[here()].prices.insert(effect.lost);
  settle();
  most_stacks_ = std::max(most_stacks_, stacks());
  const std::size_t feats = territory_.feats.size();
  if (effect.is_local || gait_ == nullptr)
    territory_.feats.insert(
        combine(body_ ? combine(body_->family, option.sort) : deed_here(option), effect.outcome));
  territory_.feats.insert(executor_.memory().passed.begin(), executor_.memory().passed.end());
  if (hoards_)
    territory_.feats.insert(combine(feature_of("stacks"), std::min(stacks(), most_stacks_hoarded)));
  for (const auto& [kind, held] : effect.gained) {
    territory_.feats.insert(kind);
    if (!effect.lost.empty()) territory_.recipes.try_emplace(kind, effect.lost);
  }
  if (territory_.feats.size() == feats) return;
  const Feature feat =
      combine(option.sort, effect.gained.empty() ? 0 : effect.gained.begin()->first,
              executor_.memory().passed.size());
  if (rates_.of(Topic::feat, feat).tries == 0) rates_.note(1, Topic::feat);
  rates_.note(1, Topic::feat, feat);
  territory_.frontier.clear();
  for (const TimedAction& timed : executor_.last_accepted(SIZE_MAX))
    append_line(territory_.frontier, timed);
  territory_.barren_runs = 0;
  until_ = std::max(until_, executor_.steps() + steps_after_a_feat);
}

// Some runs never do, and so come everywhere with a full bag.
bool Gathering::make_room_for(const Option& option, const Effect& refusal) {
  const Rate gave = rates_.of(Topic::gives, option.sort);
  const auto room_helps = [&] {
    return rates_.chance(Topic::room_helps, option.action.verb, refusal.outcome);
  };
  if (!executor_.goes_back_cheaply() || option.action.player != party_[0] || hoards_ ||
      !(gave.hits > 0 || (gave.tries == 0 && refusal.is_local)) || stacks() + 2 < most_stacks_)
    return false;
  const Cell cell = here();
  for (int tries = 0; tries < most_sheddings &&
                      whim(refusal.outcome, 100) < 300 * room_helps() - 20 && !executor_.is_over();
       ++tries, undo(settled_)) {
    // What is dropped here may lie on top of what is wanted.
    if (tries > 0 && walker_)
      walker_->try_way(
          party_[0], static_cast<std::size_t>(random_.below(static_cast<int>(gait_->ways.size()))));
    const std::optional<Feature> kind = shed_something();
    if (!kind || (walker_ && !walker_->walk({party_[0]}, cell))) continue;
    const Effect effect = act(option);
    if (effect.gained.contains(*kind)) continue;
    rates_.note(effect.outcome != refusal.outcome, Topic::room_helps, option.action.verb,
                refusal.outcome);
    const auto is_no_better = [&](const auto& gain) {
      return gain.second > 1 && !is_useful(gain.first) &&
             context_.corpus.rank(combine(gain.first, 1)) < context_.corpus.rank(combine(*kind, 1));
    };
    if (!effect.accepted || !is_wanted(option, effect) ||
        std::ranges::any_of(effect.gained, is_no_better))
      continue;
    if (!is_useful(*kind)) unwanted_.insert(*kind);
    done_.insert(deed_here(option));
    keep(option, effect);
    return true;
  }
  return false;
}

// What was found first is the least likely to be a key. It gives the kind that went.
std::optional<Feature> Gathering::shed_something() {
  Generator& generator = context_.generator;
  const OwnLots lots = executor_.lots_of(party_[0]);
  if (lots.empty()) return std::nullopt;
  const Goods spare =
      weighted_pick(lots, random_,
                    [&](const Lot& lot) {
                      const Feature kind = feature_of(lot.goods.kind);
                      return (lot.id.empty() ? 0.001 : 1) * (is_useful(kind) ? 0.02 : 1) /
                             squared(squared(4 + context_.corpus.rank(combine(kind, 1))));
                    })
          .get()
          .goods;
  const Sort& sort = weighted_pick(generator.sorts(), random_, [&](const Sort& each) {
    const Rate rate = rates_.of(Topic::sheds, each.feature);
    return (territory_.sites.works_anywhere(each.verb) ? 1 : 0.1) * (each.place ? 0.1 : 1) *
           (rate.hits > 0 ? rate.estimate() : 0);
  });
  const Effect effect = act({aimed_at(spare.id, generator.guess(party_[0], sort).action,
                                      executor_.info().verbs[sort.verb]),
                             sort.feature});
  return effect.lost.empty() ? std::nullopt : std::optional(*effect.lost.begin());
}

Feature Gathering::deed_here(const Option& option) {
  const Cell cell = here();
  const bool is_anywhere = gait_ != nullptr && territory_.sites.works_anywhere(option.action.verb);
  const Feature place = body_ ? body_->name
                        : is_anywhere
                            ? feature_of(id_key(thing_in(option.action, executor_.info())))
                            : combine(cell.area, static_cast<std::uint64_t>(cell.x),
                                      static_cast<std::uint64_t>(cell.y));
  return combine(place, party_[0], option.sort);
}

}  // namespace cairn::explore
