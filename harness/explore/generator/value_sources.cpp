// Where the generator finds a value for an argument.
#include <cmath>

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/generator.hpp"
#include "harness/explore/generator/payloads.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr int tries_at_a_value = 8;
constexpr std::size_t rounds_of_constants = 8;
constexpr double weight_of_few_values = 12;
constexpr double weight_of_fitting_goods = 3;
constexpr double least_straying = 0.02;
constexpr Feature most_bits_of_an_amount = 16;
constexpr std::size_t recent_actions = 24;
constexpr int most_holders_to_draw_from = 64;

std::int64_t nudged(std::int64_t number, FuzzRandom& random) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(number) +
                                   static_cast<std::uint64_t>(random.pick({0, 0, 0, 0, 1, -1})));
}

// Small amounts are as likely as large ones, however wide the range.
std::int64_t of_any_magnitude(const Argument& argument, FuzzRandom& random) {
  const Feature most_bits =
      std::min(most_bits_of_an_amount, magnitude(static_cast<std::uint64_t>(argument.max)));
  const int least = 1 << random.below(static_cast<int>(most_bits));
  return std::clamp<std::int64_t>(random.between(least, 2 * least - 1), argument.min, argument.max);
}

}  // namespace

void Generator::fill(Guess& guess, std::size_t place) {
  using enum Source;
  const Argument& argument = info_.verbs[guess.action.verb].args[place];
  // What the game does not offer must be tried too, since it is the game's to reject.
  if (const List offered = executor_.run().run().choices(info_.verbs[guess.action.verb], argument);
      !offered.empty() && !random_.one_in(4)) {
    const Value& choice = random_.pick(offered);
    if (argument.kind == ArgumentKind::json) return guess.action.set_text(place, to_json(choice));
    if (set_argument(guess.action, place, argument.kind, choice)) return;
  }
  if (argument.kind == ArgumentKind::json) {
    guess.is_wild = true;
    return guess.action.set_text(place, payload(guess.action, place, argument));
  }
  const Feature slot = combine(guess.action.verb, place);
  const bool is_id = argument.kind == ArgumentKind::id;
  // An id that no game has shows how a wrong one is rejected.
  if (is_id &&
      random_.one_in(rates_.of(Topic::blind_reason, slot).tries < least_evidence && !never_rejects()
                         ? 4
                         : 64)) {
    guess.blind[place] = set_argument(guess.action, place, argument.kind, INT32_MAX - 1);
    guess.is_wild = true;
    return;
  }
  const bool has_few = count_of_few(argument) > 0;
  constexpr std::array sources{declared,   low,           magnitude, focus,   own_goods,
                               any_goods,  fitting_goods, heard,     nearby,  earlier,
                               dictionary, named_field,   state,     constant};
  const auto promise = [&](Source source) { return promise_of(source, guess, place); };
  for (int tries = 0; tries < tries_at_a_value; ++tries) {
    const Source source = tries == 0 && random_.below(32) < edge_share
                              ? edge
                              : weighted_pick(sources, random_, promise);
    auto& choices = guess.sources[place] = {combine(slot, static_cast<std::uint64_t>(source))};
    const std::optional<Value> value = draw(source, guess, place, argument);
    const bool strays = value && !is_as_declared(argument, *value);
    // Few games take more than they declare, and those are found out. Some sources are meant to
    // stray.
    const bool is_doubted = strays && source != edge && source != constant && source != dictionary;
    if (is_doubted) choices[2] = combine(slot, feature_of("beyond what is declared"));
    if (is_doubted &&
        !happens(least_straying + rates_.chance(Topic::source_serves, choices[2]), random_)) {
      rates_.note(0, Topic::source_serves, choices[choices[1] != 0 ? 1 : 0]);
      continue;
    }
    if (!value || !set_argument(guess.action, place, argument.kind, *value)) continue;
    guess.blind[place] = source == declared && !has_few && !is_id;
    guess.is_wild = guess.is_wild || source == edge || (has_few && strays);
    return;
  }
}

double Generator::promise_of(Source source, const Guess& guess, std::size_t place) const {
  using enum Source;
  const Argument& argument = info_.verbs[guess.action.verb].args[place];
  const Feature slot = combine(guess.action.verb, place);
  const bool is_id = argument.kind == ArgumentKind::id;
  const bool has_few = count_of_few(argument) > 0;
  const bool is_whole = argument.kind == ArgumentKind::integer;
  // A verb that is accepted is a target, and there its constants are tried one by one.
  const std::size_t constants =
      is_id || rates_.of(Topic::accepted, guess.action.verb).hits > least_evidence
          ? 0
          : corpus_.constants.at(argument.is_text() ? 1 : 0).size();
  if ((!is_id && (source == focus || source == heard)) || (source == low && argument.is_text()) ||
      (source == magnitude && (has_few || !is_whole || argument.max < 2)) ||
      (source == fitting_goods && !is_id && (!is_whole || guess.places.empty())) ||
      (source == constant && constants == 0))
    return 0;
  const double weight = source == declared && has_few  ? weight_of_few_values
                        : source == fitting_goods      ? weight_of_fitting_goods
                        : source == focus              ? loyalty
                        : source == low && has_few     ? thrift
                        : source == earlier && has_few ? echo
                                                       : 1;
  const double chance =
      rates_.chance(Topic::source_serves, combine(slot, static_cast<std::uint64_t>(source)));
  // A range with a few good values in it is searched until they are known.
  const bool is_searched =
      source == constant
          ? rates_.of(Topic::constant, slot).tries < rounds_of_constants * constants
          : source == declared && !is_id && rates_.of(Topic::blind_reason, slot).tries < 4'096;
  return weight * (chance + (is_searched ? seldom : least_weight));
}

std::optional<Value> Generator::draw(Source source, Guess& guess, std::size_t place,
                                     const Argument& argument) {
  const std::uint32_t verb = guess.action.verb;
  switch (source) {
    case Source::declared:
      if (argument.kind == ArgumentKind::id && argument.min == argument.max)
        return random_.below(8);
      if (count_of_few(argument) > 0) return from_few(guess, place, argument);
      return argument_of(uniform_action(info_, verb, 0, random_), place, argument.kind);
    case Source::low:
      if (argument.kind == ArgumentKind::id) return 0;  // It may be optional.
      if (argument.kind != ArgumentKind::integer) return std::nullopt;
      return std::min(argument.max, std::clamp<std::int64_t>(argument.min, 0, INT64_MAX - 2) +
                                        random_.pick({0, 0, 1, 1, 2}));
    case Source::magnitude:
      return of_any_magnitude(argument, random_);
    case Source::edge:
      return argument_of(edge_action(info_, verb, random_), place, argument.kind);
    case Source::focus:
      return focus_;
    case Source::own_goods:
    case Source::any_goods:
      return from_goods(source == Source::own_goods ? guess.action.player : 0, argument.kind);
    case Source::fitting_goods:
      return from_fitting_goods(guess, place, argument.kind);
    case Source::heard: {
      const Verb& other =
          info_.verbs[static_cast<std::size_t>(random_.below(static_cast<int>(own_verbs(info_))))];
      return from_events(other.args.empty() || !random_.one_in(4) ? argument.field
                                                                  : random_.pick(other.args).field);
    }
    case Source::nearby:
      return argument.is_text() ? std::nullopt : from_bodies(guess.action.player);
    case Source::earlier:
      return from_earlier(argument);
    case Source::dictionary: {
      const Feature name = dictionary_key(argument);
      const auto choice_of = [&](const Value& word) {
        return combine(name, feature_of(id_key(word)));
      };
      if (corpus_.words_for(name).empty()) return std::nullopt;
      const Value word = weighted_pick(corpus_.words_for(name), random_, [&](const Value& each) {
        return rates_.chance(Topic::source_serves, choice_of(each));
      });
      guess.sources[place][1] = choice_of(word);
      return word;
    }
    case Source::named_field: {
      const std::vector<const Pool*> named = pools_named_as(argument);
      return named.empty() ? std::nullopt
                           : std::optional(random_.pick(random_.pick(named)->values));
    }
    case Source::state:
      return from_state(guess.sources[place][1], combine(verb, place), argument.kind);
    case Source::constant:
      return next_constant(combine(verb, place), argument.kind);
  }
  return std::nullopt;
}

std::vector<const Pool*> Generator::pools_named_as(const Argument& argument) const {
  const std::array keys{feature_of(argument.name), feature_of(argument.name + "s"),
                        feature_of(argument.field)};
  std::vector<const Pool*> named;
  for (const auto& [family, pool] : executor_.memory().facts->pools()) {
    if (contains(keys, pool.key)) named.push_back(&pool);
  }
  return named;
}

List Generator::things_in_the_state() const {
  List things;
  std::vector<const Pool*> read;
  for (const Verb& verb : info_.verbs) {
    for (const Argument& argument : verb.args) {
      if (argument.kind != ArgumentKind::id) continue;
      for (const Pool* pool : pools_named_as(argument)) {
        if (contains(read, pool)) continue;
        read.push_back(pool);
        things.insert(things.end(), pool->values.begin(), pool->values.end());
      }
    }
  }
  return things;
}

// Once round, a number may be a bound that must be passed.
std::optional<Value> Generator::next_constant(Feature use, ArgumentKind kind) {
  const List& all = corpus_.constants.at(kind == ArgumentKind::name ? 1 : 0);
  if (all.empty() || kind == ArgumentKind::json || kind == ArgumentKind::id) return std::nullopt;
  const std::uint64_t tries = rates_.of(Topic::constant, use).tries;
  rates_.note(0, Topic::constant, use);
  const Value& constant = all[tries % all.size()];
  return tries >= all.size() && constant.whole() ? Value(nudged(*constant.whole(), random_))
                                                 : constant;
}

// Like a sort of action: one that may be accepted here, and has seldom been.
std::optional<Value> Generator::from_few(Guess& guess, std::size_t place,
                                         const Argument& argument) {
  boost::container::small_vector<Feature, 16> values;
  for (std::size_t i = 0; i < count_of_few(argument); ++i)
    values.push_back(combine(guess.action.verb, place, i));
  const Feature& chosen = weighted_pick(values, random_, [&](Feature value) {
    const double chance =
        corpus_.acceptance.of(value, {guess.facts.data(), guess.facts.size()}).chance;
    return (chance + 0.05) /
           fourth_root(4 + static_cast<double>(rates_.of(Topic::sort_accepted, value).hits));
  });
  guess.sorts.push_back(chosen);
  return one_of_few(argument, static_cast<std::size_t>(&chosen - values.data()));
}

std::optional<Value> Generator::from_fitting_goods(Guess& guess, std::size_t place,
                                                   ArgumentKind kind) {
  if (kind != ArgumentKind::id) return whereabouts_.amount_for(guess.action, random_);
  const auto thing =
      whereabouts_.thing_for(combine(guess.action.verb, place), guess.action.player, random_);
  if (!thing) return std::nullopt;
  std::ranges::copy(thing->choices, guess.sources[place].begin() + 1);
  return thing->id;
}

// An id, a kind or a count of that player's, or with no player of anyone's.
std::optional<Value> Generator::from_goods(std::uint32_t player, ArgumentKind kind) {
  const Stock* stock = executor_.stock();
  if (stock == nullptr || stock->holders().empty()) return std::nullopt;
  const int holders = static_cast<int>(stock->holders().size());
  const auto& [holder, anyones] = *std::next(
      stock->holders().begin(),
      random_.below(std::min(holders, random_.one_in(8) ? holders : most_holders_to_draw_from)));
  // A holder may be a thing that actions name, such as "chest 3".
  if (player == 0 && kind != ArgumentKind::name && random_.one_in(4) && !numbers_in(holder).empty())
    return numbers_in(holder).back();
  const OwnLots own = executor_.lots_of(player);
  if (player != 0 ? own.empty() : anyones.empty()) return std::nullopt;
  const Lot* lot = nullptr;
  for (int tries = 0;
       tries < 4 && (lot == nullptr || (kind == ArgumentKind::id && lot->id.empty())); ++tries) {
    const auto place = static_cast<std::size_t>(
        random_.below(static_cast<int>(player != 0 ? own.size() : anyones.size())));
    lot = player != 0 ? &own[place].get() : &anyones[place];
  }
  if (kind == ArgumentKind::id) return lot->goods.id;
  return kind == ArgumentKind::name ? Value(lot->goods.kind)
                                    : Value(nudged(static_cast<std::int64_t>(lot->count), random_));
}

std::optional<Value> Generator::from_events(const std::string& field) {
  const Origins& origins = executor_.run().origins();
  const std::span<const std::int64_t> ids = origins.ids_in(field);
  if (ids.empty()) return std::nullopt;
  Action named;
  origins.set_id(named, 0,
                 random_.pick(ids.last(
                     std::min<std::size_t>(ids.size(), random_.pick({1U, 4U, 16U, 1'000U})))));
  return argument_of(named, 0, ArgumentKind::id);
}

std::optional<Value> Generator::from_bodies(std::uint32_t player) {
  const Gait* gait = corpus_.gait ? &*corpus_.gait : nullptr;
  if (gait == nullptr || !gait->has_axes() || !gait->locators.contains(player)) return std::nullopt;
  const Locator& locator = gait->locators.at(player);
  std::vector<Body> bodies = bodies_in(executor_.last_seen(), locator, info_);
  std::erase_if(bodies, [](const Body& body) { return body.ids.empty(); });
  const std::optional<Point> here = locator.point_in(executor_.last_seen());
  if (bodies.empty() || !here) return std::nullopt;
  const auto nearness = [&](const Body& body) {
    return 1 / squared(squared(2 + (body.at - *here).length() / gait->cell));
  };
  return random_.pick(weighted_pick(bodies, random_, nearness).ids);
}

std::optional<Value> Generator::from_state(Feature& choice, Feature slot, ArgumentKind kind) {
  const auto& pools = executor_.memory().facts->pools();
  if (pools.empty()) return std::nullopt;
  const auto& [family, pool] = weighted_pick(pools, random_, [&](const auto& each) {
    const bool is_text = !each.second.values.front().text().empty();
    if (kind == ArgumentKind::name ? !is_text : kind != ArgumentKind::id && is_text) return 0.0;
    return squared(rates_.chance(Topic::source_serves, combine(slot, each.first)));
  });
  choice = combine(slot, family);
  const Value value = random_.pick(pool.values);
  return kind == ArgumentKind::integer && value.whole() ? Value(nudged(*value.whole(), random_))
                                                        : value;
}

// Whole numbers that go together, such as coordinates, may stand side by side in the state too.
void Generator::take_a_tuple(Guess& guess) {
  const std::vector<Argument>& arguments = info_.verbs[guess.action.verb].args;
  const auto place =
      static_cast<std::size_t>(random_.below(static_cast<int>(arguments.size()) - 1));
  const auto fitting = [&](const Tuple& tuple) {
    std::size_t count = 0;
    for (const std::int64_t number : tuple.numbers) {
      if (place + count == arguments.size()) break;
      const Argument& argument = arguments[place + count];
      if (argument.kind != ArgumentKind::integer || number < argument.min || number > argument.max)
        break;
      ++count;
    }
    return count;
  };
  const std::vector<Tuple>& tuples = executor_.memory().facts->tuples;
  const Feature key = feature_of(arguments[place].name);
  const auto source_of = [&](const Tuple& tuple) {
    return combine(guess.action.verb, place, tuple.family, 0);
  };
  const auto promise = [&](const Tuple& tuple) {
    return (tuple.key == 0 || tuple.key == key) && fitting(tuple) > 1
               ? rates_.chance(Topic::source_serves, source_of(tuple))
               : 0;
  };
  if (tuples.empty()) return;
  const Tuple& tuple = weighted_pick(tuples, random_, promise);
  if (promise(tuple) == 0) return;
  for (std::size_t i = 0; i < fitting(tuple); ++i) {
    guess.action.numbers.at(place + i) = tuple.numbers[i];
    guess.sources[place + i] = {i == 0 ? source_of(tuple) : 0, 0};
    guess.blind[place + i] = false;
  }
  guess.sorts.resize(1);
}

// Mostly of an argument with the same name, and else of any of its kind.
std::optional<Value> Generator::from_earlier(const Argument& argument) {
  const std::vector<TimedAction>& all = executor_.run().script().actions;
  const bool has_few_names = argument.kind == ArgumentKind::name && count_of_few(argument) > 0;
  const bool needs_the_name =
      argument.kind == ArgumentKind::json || (!has_few_names && !random_.one_in(3));
  for (std::size_t i = all.size(), looked = 0; i-- > 0 && looked < 4 * recent_actions; ++looked) {
    const std::vector<Argument>& arguments = info_.verbs[all[i].action.verb].args;
    for (std::size_t place = 0; place < arguments.size() && !executor_.run().was_rejected(i);
         ++place) {
      if (arguments[place].kind == argument.kind &&
          (!needs_the_name || arguments[place].name == argument.name) &&
          (!has_few_names || contains(argument.choices, all[i].action.text(place))) &&
          random_.one_in(2))
        return argument_of(all[i].action, place, argument.kind);
    }
  }
  return std::nullopt;
}

Value Generator::like(const Value& scalar, std::uint32_t player) {
  const bool is_text = scalar.get<std::string>() != nullptr;
  const bool is_after_an_edge = !is_text && random_.below(24) < edge_share;
  std::optional<Value> found;
  if (!is_after_an_edge && random_.one_in(2)) {
    const ArgumentKind kind =
        is_text ? ArgumentKind::name : random_.pick({ArgumentKind::id, ArgumentKind::integer});
    found = from_goods(random_.one_in(4) ? 0 : player, kind);
  }
  if (found && found->is_null()) found.reset();
  if (const List& constants = corpus_.constants.at(is_text ? 1 : 0);
      !constants.empty() && random_.one_in(16))
    return *next_constant(feature_of(is_text ? "a text in a payload" : "a number in a payload"),
                          is_text ? ArgumentKind::name : ArgumentKind::integer);
  if (Feature unused = 0; !found && !is_after_an_edge && random_.one_in(3))
    found = from_state(unused, 0, is_text ? ArgumentKind::name : ArgumentKind::integer);
  if (found || is_text) return found.value_or(scalar);
  const std::int64_t number = std::clamp<std::int64_t>(scalar.integer(), INT32_MIN, INT32_MAX);
  return random_.pick<std::int64_t>({0, 1, 2, 3, -1, -number, number + 1, number - 1, 2 * number,
                                     256, 65'536, INT32_MAX, INT32_MAX, std::int64_t{1} << 30,
                                     std::int64_t{1} << 32, INT64_MAX});
}

std::string Generator::payload(const Action& action, std::size_t place, const Argument& argument) {
  std::string example(action.text(place));
  const bool is_varied = !example.empty();
  if (!is_varied && random_.one_in(3)) example = from_earlier(argument).value_or(Value()).text();
  if (const List& words = corpus_.words_for(dictionary_key(argument));
      example.empty() && !words.empty() && random_.one_in(3))
    example = random_.pick(words).text();
  if (example.empty())
    example = argument.choices.empty() ? random_.pick({"[]", "{}", "[0]", "[{}]", "0"})
                                       : random_.pick(argument.choices);
  if (!is_varied && random_.below(3) < (edge_share == 0 ? 2 : 1)) return example;
  return to_json(mutate_payload(parse_json(example, argument.name), random_,
                                [&](const Value& scalar) { return like(scalar, action.player); }));
}

}  // namespace cairn::explore
