#include "harness/explore/mutators/shifter.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/stages/imitation.hpp"
#include "harness/explore/stages/striving.hpp"
#include "sim/core/find.hpp"

namespace cairn::explore {
namespace {

constexpr std::int64_t boundless = INT32_MAX;
constexpr std::int64_t steps_to_begin = 14;
constexpr std::int64_t steps_to_go_on = 4;
constexpr std::int64_t largest_blind_amount = 512;
constexpr std::size_t most_gains = 128;
constexpr std::size_t most_takings = 12;
constexpr int most_vain_tries = 3;  // In a row.
constexpr int most_slots_tried = 12;
constexpr int tries_at_a_new_kind = 24;
constexpr Tick longest_prelude = 8;

std::int64_t bounded(std::uint64_t count) {
  return static_cast<std::int64_t>(std::min<std::uint64_t>(count, boundless));
}

}  // namespace

Shifter::Shifter(const Context& context, LotChange stake, Aim aim)
    : context_(context),
      executor_(context.executor),
      roles_(context.generator.roles),
      stake_(std::move(stake)),
      aim_(aim) {}

std::int64_t Shifter::shortfall() const {
  std::int64_t alike = 0;
  std::int64_t all = 0;
  for (const Lot& lot : lots_in(stake_.holder, *executor_.stock())) {
    if (lot.likeness == stake_.lot.likeness && lot.id == stake_.lot.id) alike += bounded(lot.count);
    all += aim_ == Aim::more_stacks ? lot.listings : bounded(lot.count);
  }
  const std::int64_t moved = bounded(size_of(stake_));
  if (aim_ == Aim::fewer) return alike - moved + 1;
  if (aim_ == Aim::more && stake_.lot.goods.limit && stake_.lot.id.empty())
    return bounded(*stake_.lot.goods.limit) - moved + 1 - alike;
  return boundless * boundless - all;
}

Feature Shifter::aspect() const {
  return aspect_of_a_change(sort_of(stake_.holder), aim_ != Aim::fewer);
}

// A verb that has moved several kinds so may move any.
double Shifter::promise_of(std::uint32_t verb) const {
  const Rates& rates = context_.corpus.rates;
  const std::uint64_t kinds = rates.of(Topic::shifts, verb, aspect()).hits;
  const bool has_moved_them =
      rates.of(Topic::shifts, verb, aspect(), feature_of(stake_.lot.goods.kind)).hits > 0;
  const double seeming = has_moved_them ? 1 : kinds > 1 ? 0.3 : 0.03;
  return rates.of(Topic::comes_off, verb, purpose())
      .estimate(aim_ == Aim::more_stacks ? 0.5 : seeming, 1);
}

Feature Shifter::purpose() const {
  return combine(aspect(), aim_ == Aim::more_stacks ? 0 : feature_of(stake_.lot.goods.kind));
}

std::vector<Entry> Shifter::means() const {
  const auto has_the_kind = [&](const News& news) {
    return aim_ != Aim::more_stacks && (news.kinds & bit_of_a_kind(stake_.lot.goods.kind)) != 0;
  };
  const auto cost = [&](const News& news) { return std::pair(!has_the_kind(news), news.length); };
  std::map<Feature, Entry> by_verb;
  for (const Entry& entry : context_.corpus.targets_and_variants()) {
    if (!entry.news.is_of_an_action() || !contains(entry.news.aspects, aspect())) continue;
    Entry& known = by_verb.try_emplace(entry.news.verb, entry).first->second;
    if (cost(entry.news) < cost(known.news)) known = entry;
  }
  std::vector<Entry> known;
  known.reserve(by_verb.size());
  for (const auto& [verb, entry] : by_verb) known.push_back(entry);
  const auto promise = [&](const Entry& each) {
    return promise_of(each.news.verb_of_its_action());
  };
  std::vector<Entry> all;
  while (!known.empty()) {
    Entry entry = take_weighted(known, context_.random,
                                [&](const Entry& each) { return squared(promise(each)); });
    if (happens(2 * promise(entry), context_.random)) all.push_back(std::move(entry));
  }
  return all;
}

Action Shifter::aimed(Action action, std::uint32_t kinds) const {
  const Verb& verb = executor_.info().verbs[action.verb];
  if (aim_ == Aim::fewer) action = aimed_at_goods(stake_.lot.goods, action, verb, kinds);
  if (aim_ == Aim::more) action = aimed_at_goods({stake_.lot.goods.kind}, action, verb, kinds);
  if (const std::vector<std::size_t> slots = roles_.slots_in(action.verb); slot_ && !slots.empty())
    action.numbers.at(slots.front()) = *slot_;
  return roles_.modest(std::move(action));
}

// A kind that the holder has would only join its stack.
Action Shifter::varied(const Action& action) const {
  const auto names_one_held = [&](const Action& variant) {
    return std::ranges::any_of(lots_in(stake_.holder, *executor_.stock()), [&](const Lot& lot) {
      return contains(variant.texts, lot.goods.kind);
    });
  };
  Action variant = context_.generator.vary(action).action;
  for (int left = tries_at_a_new_kind;
       left > 0 && aim_ == Aim::more_stacks && names_one_held(variant); --left)
    variant = context_.generator.vary(action).action;
  return variant;
}

// Where no remedy is known, the way itself may show what the verb needs.
bool Shifter::begin(const Entry& means, std::uint32_t player) {
  const std::int64_t before = shortfall();
  const Script way = played_by(context_, player, means);
  const TimedAction& model = way.actions.back();
  const auto wish = [&](bool is_first) {
    Action action = is_first ? model.in_run_with(executor_.run().origins())
                             : context_.generator.guess_at(model.action.verb, player).action;
    return Guess{is_first || !context_.random.one_in(3) ? aimed(action, means.news.kinds) : action};
  };
  const Script start = executor_.script();
  if (!strive(context_, wish, steps_to_begin)) {
    if (way.actions.size() == 1) return false;
    executor_.go_to(start);
    imitate(context_, until(way, model.tick), std::max<Tick>(model.tick - longest_prelude, 0));
    if (!strive(context_, wish, steps_to_go_on)) return false;
  }
  return shortfall() < before || try_other_slots(before);
}

// The last action has moved other goods.
bool Shifter::try_other_slots(std::int64_t shortfall_before) {
  if (executor_.is_over() || aim_ == Aim::more_stacks) return false;
  const TimedAction last = executor_.last_accepted(1).front();
  const Script ready = until(executor_.script(), last.tick);
  int left = most_slots_tried;
  for (const std::size_t place : roles_.slots_in(last.action.verb)) {
    const Argument& argument = executor_.info().verbs[last.action.verb].args[place];
    for (std::size_t i = 0; i < count_of_few(argument); ++i) {
      if (left-- <= 0 || executor_.has_ended()) return false;
      Action other = last.action;
      other.numbers.at(place) = one_of_few(argument, i).integer();
      executor_.go_to(ready);
      if (!executor_.step({other}) || shortfall() >= shortfall_before) continue;
      slot_ = other.numbers.at(place);
      return true;
    }
  }
  return false;
}

// In halving amounts, and then with other values.
std::vector<Tick> Shifter::shift(const Entry& means, std::uint32_t player) {
  const bool has_begun = begin(means, player);
  context_.corpus.rates.note(has_begun, Topic::comes_off, means.news.verb_of_its_action(),
                             purpose());
  if (!has_begun || executor_.last_accepted(1).empty()) return {};
  std::vector<Tick> gains{executor_.ticks()};
  Action action = executor_.last_accepted(1).front().action;
  const std::optional<std::size_t> place = roles_.amount_in(action.verb);
  std::int64_t amount = !place || aim_ == Aim::more_stacks ? 1
                        : shortfall() < boundless          ? shortfall()
                                                           : largest_blind_amount;
  const auto another = [&](bool /*is_first*/) {
    return Guess{aimed(varied(action), means.news.kinds)};
  };
  std::int64_t least = shortfall();  // A remedy may undo some of it.
  for (int vain = 0; !is_done() && vain <= most_vain_tries && !executor_.is_over() &&
                     gains.size() < (aim_ == Aim::fewer ? most_takings : most_gains);) {
    action = roles_.with_amount(action, std::min(amount, least));
    vain == 0 ? executor_.step({action}) : strive(context_, another, steps_to_go_on);
    if (shortfall() < least) {
      least = shortfall();
      gains.push_back(executor_.ticks());
      if (std::exchange(vain, 0) > 0) action = executor_.last_accepted(1).front().action;
    } else if (amount > 1) {
      amount = std::min(amount, action.numbers.at(place.value())) / 2;
    } else {
      vain += aim_ == Aim::more_stacks ? 1 : 2;
    }
    amount = std::max<std::int64_t>(amount, 1);
  }
  return gains;
}

}  // namespace cairn::explore
