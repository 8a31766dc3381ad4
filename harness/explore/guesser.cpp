#include "harness/explore/guesser.hpp"

#include <cmath>
#include "harness/explore/arguments.hpp"
#include "harness/explore/payloads.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::uint32_t most_players = 4;
constexpr Feature names_junk = feature_of("names junk");
constexpr Feature later_in_a_tick = feature_of("later in a tick");
constexpr std::uint64_t least_junk = 6;
constexpr std::size_t recent_actions = 12;
constexpr std::size_t most_sorts_of_a_verb = 64;

template <class Map>
const auto& any_of_map(const Map& map, FuzzRandom& random) {
  return *std::next(map.begin(), random.below(static_cast<int>(map.size())));
}

std::int64_t nearby(std::int64_t number, FuzzRandom& random) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(number) +
                                   static_cast<std::uint64_t>(random.pick({0, 0, 0, 0, 1, -1})));
}

}  // namespace

Guesser::Guesser(const Expedition& expedition, Archive& archive, FuzzRandom& random)
    : expedition_(expedition), archive_(archive), rates_(archive.rates), random_(random) {
  const std::vector<Verb>& verbs = expedition.game().info().verbs;
  for (std::uint32_t verb = 0; verb < verbs.size(); ++verb) {
    const std::vector<Argument>& arguments = verbs[verb].args;
    const auto named = std::ranges::find_if(arguments, [](const Argument& each) {
      return each.kind == ArgumentKind::name && !each.choices.empty() &&
             each.choices.size() <= most_sorts_of_a_verb;
    });
    if (named == arguments.end()) sorts_.push_back({combine(verb, 0), verb});
    if (named == arguments.end()) continue;
    for (const std::string& choice : named->choices)
      sorts_.push_back(
          {combine(verb, feature_of(choice)), verb, named - arguments.begin(), choice});
  }
}

Guess Guesser::guess(std::uint32_t player, const std::function<double(std::uint32_t)>& taste) {
  Guess guess{{player}, 0};
  const auto& brought_about = expedition_.scout().memory.brought_about;
  guess.facts.push_back(player);
  for (const auto& [other, facts] : brought_about) {
    if (other != player && !facts.empty())
      guess.facts.push_back(~combine(facts.back().family, facts.back().value));
  }
  if (const auto own = brought_about.find(player); own != brought_about.end()) {
    for (const Fact& fact : own->second) guess.facts.push_back(combine(fact.family, fact.value));
    for (const Fact& fact :
         std::span(own->second).last(std::min<std::size_t>(own->second.size(), 4))) {
      if (rates_.of(combine(is_controlled, fact.family)).tries > 4)
        guess.openers.push_back(fact.family);
    }
  }
  guess.here = combine(expedition_.scout().situation(), player);
  const Sort& sort = weighted_pick(sorts_, random_, [&](const Sort& each) {
    const double liking = taste(each.verb);
    if (liking == 0) return 0.0;
    const auto [chance, untried] = archive_.hunches.of(each.feature, guess.facts);
    const double rarity =
        1 / std::sqrt(std::sqrt(4 + static_cast<double>(rates_.of(each.feature).hits)));
    // What has hardly ever been accepted may need something that no hunch sees.
    const double hope = rates_.of(combine(is_accepted, each.verb)).hits < 16 ? 0.1 : 0.01;
    return liking * (chance + 0.3 * untried + hope) * rarity *
           (archive_.has_seen(combine(guess.here, each.feature)) ? 0.1 : 1);
  });
  const auto& last_verbs = expedition_.scout().memory.last_verbs;
  if (!last_verbs.contains(player) || last_verbs.at(player) == sort.verb) guess.openers.clear();
  if (last_verbs.contains(player) && last_verbs.at(player) != sort.verb)
    guess.openers.push_back(last_verbs.at(player));
  std::tie(guess.action.verb, guess.sort, guess.chance) =
      std::tuple(sort.verb, sort.feature, archive_.hunches.of(sort.feature, guess.facts).chance);
  for (std::size_t place = 0; place < expedition_.game().info().verbs[sort.verb].args.size();
       ++place) {
    place == sort.place&& random_.below(64) >= edge_share
        ? guess.action.set_text(place, sort.value.text())
        : fill(guess, place);
  }
  return guess;
}

bool Guesser::takes_several_a_tick() const {
  const Rates::Rate rate = rates_.of(later_in_a_tick);
  return rate.tries < 32 || rate.hits * 100 > rate.tries;
}

Guess Guesser::vary(Action action) {
  const auto arguments = static_cast<int>(expedition_.game().info().verbs[action.verb].args.size());
  Guess guess{std::move(action)};
  if (arguments > 0) fill(guess, static_cast<std::size_t>(random_.below(arguments)));
  return guess;
}

Action Guesser::aimed(Action action) const {
  const std::vector<Argument>& arguments = expedition_.game().info().verbs[action.verb].args;
  const auto id = std::ranges::find(arguments, ArgumentKind::id, &Argument::kind);
  if (focus_ && id != arguments.end())
    set_argument(action, static_cast<std::size_t>(id - arguments.begin()), id->kind, *focus_);
  return action;
}

std::uint32_t Guesser::any_player() {
  constexpr std::array<std::uint32_t, most_players + 2> players{1, 2, 3, 4, 5, 0};
  return weighted_pick(players, random_, [&](std::uint32_t player) {
    const double share = player == 1 || player == 2 ? 1 : player == 3 || player == 4 ? 0.2 : 0.02;
    return share * (rates_.of(combine(is_a_player, player)).estimate() + 0.002);
  });
}

std::uint32_t Guesser::other_than(std::uint32_t player) {
  std::uint32_t other = player;
  for (int tries = 0; tries < 6 && other == player; ++tries) other = any_player();
  return other;
}

double Guesser::liking_for(std::uint32_t verb) const {
  return rates_.of(combine(ends_the_run, verb)).estimate() < 0.6 ? 1 : 0.05;
}

std::optional<Guesser::Timer> Guesser::time_to_wait(Tick most) {
  const Scout::Memory& memory = expedition_.scout().memory;
  const Tick now = expedition_.run().ticks();
  std::vector<Timer> times;
  for (const auto& [family, pool] : memory.facts->pools) {
    const auto first = memory.first_facts->pools.find(family);
    for (const Value& value : pool.values) {
      if (value.integer() < now + 32 || value.integer() > most ||
          (first != memory.first_facts->pools.end() && contains(first->second.values, value)))
        continue;
      // One that has appeared is likelier to be a timer than one that has grown.
      times.insert(times.end(), first == memory.first_facts->pools.end() ? 8 : 1,
                   {family, value.integer()});
    }
  }
  if (times.empty()) return std::nullopt;
  const Timer timer = random_.pick(times);
  return Timer{timer.family, timer.ticks + 2 - (random_.one_in(3) ? 0 : now)};
}

void Guesser::stay_with(const Action& action) {
  const std::vector<Argument>& arguments = expedition_.game().info().verbs[action.verb].args;
  for (std::size_t place = arguments.size(); place-- > 0;) {
    if (arguments[place].kind == ArgumentKind::id)
      focus_ = argument_of(action, place, ArgumentKind::id);
  }
}

void Guesser::learn(const std::vector<Guess>& guesses) {
  const std::vector<std::uint32_t>& rejected = expedition_.run().last_events().rejected();
  for (std::uint32_t i = 0; i < guesses.size(); ++i) {
    const Guess& guess = guesses[i];
    const bool accepted = !contains(rejected, i);
    const auto earlier = std::span(guesses).first(i);
    if (std::ranges::any_of(earlier, [&](const Guess& other) {
          return other.action.player == guess.action.player;
        })) {
      if (guess.sort) rates_.note(later_in_a_tick, accepted);
      if (!accepted && !takes_several_a_tick()) continue;
    }
    const bool is_promising = accepted || was_a_near_miss(guess, i);
    for (const Feature choice : guess.choices) rates_.note(choice, is_promising);
    if (!guess.sort) continue;
    rates_.note(combine(is_a_player, guess.action.player), accepted);
    rates_.note(*guess.sort, accepted);
    rates_.note(combine(is_accepted, guess.action.verb), accepted);
    archive_.see(combine(guess.here, *guess.sort));
    archive_.hunches.learn(*guess.sort, guess.facts, accepted);
    // One with ids or amounts may only have had luck with those.
    const bool is_simple =
        std::ranges::all_of(expedition_.game().info().verbs[guess.action.verb].args,
                            [](const Argument& each) { return each.kind == ArgumentKind::name; });
    const double usual = rates_.of(*guess.sort).estimate();
    if (!accepted || guess.openers.empty() || usual > (is_simple ? 0.25 : 0.05)) continue;
    rates_.note(opens_a_way, true);
    for (const Feature opener : guess.openers) rates_.note(combine(opens_a_way, opener), true);
  }
}

// Junk is never "too far away". So a reason that junk does not get shows an id of the right sort,
// long before one is accepted.
bool Guesser::was_a_near_miss(const Guess& guess, std::uint32_t index) {
  const std::uint32_t verb = guess.action.verb;
  if (!names_a_thing(expedition_.game().info().verbs[verb])) return false;
  Feature reason = 0;
  for (const Event& event : expedition_.run().last_events().list()) {
    if (event.kind == "reject" && event.fields["index"].integer() == index)
      reason = feature_of(without_numbers(event.fields["reason"].text()));
  }
  const std::array names{combine(names_junk, verb), combine(names_junk, verb, reason)};
  for (const Feature name : names) rates_.note(name, guess.names_junk);
  const Rates::Rate all = rates_.of(names[0]);
  const Rates::Rate own = rates_.of(names[1]);
  return all.hits >= least_junk && 8 * own.hits * all.tries < all.hits * own.tries &&
         rates_.of(combine(is_accepted, verb)).estimate() < 0.1;
}

void Guesser::fill(Guess& guess, std::size_t place) {
  using enum Source;
  const Argument& argument = expedition_.game().info().verbs[guess.action.verb].args[place];
  if (argument.kind == ArgumentKind::json)
    return guess.action.set_text(place, payload(guess.action, place, argument));
  const Feature slot = combine(guess.action.verb, place);
  const bool is_id = argument.kind == ArgumentKind::id;
  if (is_id && random_.one_in(
                   rates_.of(combine(names_junk, guess.action.verb)).hits < least_junk ? 4 : 64)) {
    guess.names_junk = set_argument(guess.action, place, argument.kind, INT32_MAX - 1);
    return;
  }
  const bool has_few =
      argument.is_text()
          ? !argument.choices.empty()
          : !is_id && static_cast<double>(argument.max) - static_cast<double>(argument.min) <= 16;
  for (int tries = 0; tries < 8; ++tries) {
    const Source source =
        random_.below(16) < edge_share && random_.one_in(2)
            ? edge
            : weighted_pick(
                  std::array{declared, focus, own_goods, any_goods, heard, other_field, earlier,
                             named_field, state},
                  random_, [&](Source each) {
                    if (!is_id && (each == focus || each == heard || each == other_field))
                      return 0.0;
                    const double rate =
                        rates_.of(combine(slot, static_cast<std::uint64_t>(each))).estimate();
                    return (each == declared && has_few ? 12
                            : each == focus             ? loyalty
                                                        : 1) *
                           (rate + 0.002);
                  });
    const std::optional<Value> value = draw(source, guess, place, argument);
    if (!value || !set_argument(guess.action, place, argument.kind, *value)) continue;
    return guess.choices.push_back(combine(slot, static_cast<std::uint64_t>(source)));
  }
}

std::optional<Value> Guesser::draw(Source source, Guess& guess, std::size_t place,
                                   const Argument& argument) {
  const GameInfo& info = expedition_.game().info();
  const Origins& origins = expedition_.run().origins();
  const auto heard_in = [&](const std::string& field) -> std::optional<Value> {
    const std::span<const std::int64_t> ids = origins.ids_in(field);
    if (ids.empty()) return std::nullopt;
    Action named;
    origins.set_id(named, 0,
                   random_.pick(ids.last(
                       std::min<std::size_t>(ids.size(), random_.pick({1U, 4U, 16U, 1'000U})))));
    return argument_of(named, 0, ArgumentKind::id);
  };
  switch (source) {
    case Source::declared:
      if (argument.kind == ArgumentKind::id && argument.min == argument.max)
        return random_.below(8);
      return argument_of(uniform_action(info, guess.action.verb, 0, random_), place, argument.kind);
    case Source::edge:
      return argument_of(edge_action(info, guess.action.verb, random_), place, argument.kind);
    case Source::focus:
      return focus_;
    case Source::own_goods:
      return from_goods(guess.action.player, argument.kind);
    case Source::any_goods:
      return from_goods(0, argument.kind);
    case Source::heard:
      return heard_in(argument.field);
    case Source::other_field: {
      const Verb& verb =
          info.verbs[static_cast<std::size_t>(random_.below(static_cast<int>(info.verbs.size())))];
      return verb.args.empty() ? std::nullopt : heard_in(random_.pick(verb.args).field);
    }
    case Source::earlier:
      return from_earlier(guess.action, place, argument.kind);
    case Source::named_field: {
      std::vector<const Pool*> named;
      for (const auto& [family, pool] : expedition_.scout().facts()->pools) {
        if (pool.key == feature_of(argument.name) || pool.key == feature_of(argument.name + "s") ||
            pool.key == feature_of(argument.field))
          named.push_back(&pool);
      }
      return named.empty() ? std::nullopt
                           : std::optional(random_.pick(random_.pick(named)->values));
    }
    case Source::state:
      return from_state(guess, combine(guess.action.verb, place), argument.kind);
  }
  return std::nullopt;
}

// An id, a kind or a count of that player's, or with no player of anyone's.
std::optional<Value> Guesser::from_goods(std::uint32_t player, ArgumentKind kind) {
  const Stock* stock = expedition_.run().checks().stock();
  if (stock == nullptr || stock->holders().empty()) return std::nullopt;
  const auto own = stock->holders().find(fmt::format("player {}", player));
  if (player != 0 && own == stock->holders().end()) return std::nullopt;
  const auto& [holder, lots] = player != 0 ? *own : any_of_map(stock->holders(), random_);
  if (lots.empty()) return std::nullopt;
  const Lot* lot = nullptr;
  for (int tries = 0;
       tries < 4 && (lot == nullptr || (kind == ArgumentKind::id && lot->id.empty())); ++tries)
    lot = &lots[static_cast<std::size_t>(random_.below(static_cast<int>(lots.size())))];
  // A holder may be a thing that actions name, such as "chest 3".
  const auto number = parse_integer<std::int64_t>(split(holder, ' ').back());
  if (player == 0 && kind != ArgumentKind::name && number && random_.one_in(4)) return *number;
  if (kind == ArgumentKind::id) return lot->goods.id;
  return kind == ArgumentKind::name ? Value(lot->goods.kind)
                                    : Value(nearby(static_cast<std::int64_t>(lot->count), random_));
}

std::optional<Value> Guesser::from_state(Guess& guess, Feature slot, ArgumentKind kind) {
  const auto& pools = expedition_.scout().facts()->pools;
  if (pools.empty()) return std::nullopt;
  const auto& [family, pool] = weighted_pick(pools, random_, [&](const auto& each) {
    const bool is_text = !each.second.values.front().text().empty();
    if (kind == ArgumentKind::name ? !is_text : kind != ArgumentKind::id && is_text) return 0.0;
    const double rate = rates_.of(combine(slot, each.first)).estimate();
    return rate * rate;
  });
  guess.choices.push_back(combine(slot, family));
  const Value value = random_.pick(pool.values);
  return kind == ArgumentKind::integer && value.whole() ? Value(nearby(*value.whole(), random_))
                                                        : value;
}

// The same argument of the same verb, or else any of its kind.
std::optional<Value> Guesser::from_earlier(const Action& action, std::size_t place,
                                           ArgumentKind kind) {
  const std::vector<TimedAction>& all = expedition_.run().script().actions;
  const bool same_verb = kind == ArgumentKind::json || random_.one_in(2);
  for (std::size_t i = all.size(), looked = 0; i-- > 0 && looked < 8 * recent_actions; ++looked) {
    const Action& earlier = all[i].action;
    if (expedition_.run().was_rejected(i) || (same_verb && earlier.verb != action.verb) ||
        random_.one_in(2))
      continue;
    const std::vector<Argument>& arguments = expedition_.game().info().verbs[earlier.verb].args;
    if (arguments.empty()) continue;
    const std::size_t from =
        same_verb ? place
                  : static_cast<std::size_t>(random_.below(static_cast<int>(arguments.size())));
    if (arguments[from].kind == kind) return argument_of(earlier, from, kind);
  }
  return std::nullopt;
}

Value Guesser::like(const Value& scalar, std::uint32_t player) {
  const bool is_text = scalar.get<std::string>() != nullptr;
  Guess unused;
  const bool is_after_an_edge = !is_text && random_.below(24) < edge_share;
  std::optional<Value> found;
  if (!is_after_an_edge && random_.one_in(2))
    found = from_goods(random_.one_in(4) ? 0 : player, is_text             ? ArgumentKind::name
                                                       : random_.one_in(2) ? ArgumentKind::id
                                                                           : ArgumentKind::integer);
  if (found && found->is_null()) found.reset();
  if (!found && !is_after_an_edge && random_.one_in(3))
    found = from_state(unused, 0, is_text ? ArgumentKind::name : ArgumentKind::integer);
  if (found || is_text) return found.value_or(scalar);
  const std::int64_t number = std::clamp<std::int64_t>(scalar.integer(), INT32_MIN, INT32_MAX);
  return random_.pick<std::int64_t>({0, 1, 2, 3, -1, -number, number + 1, number - 1, 2 * number,
                                     256, 65'536, INT32_MAX, INT32_MAX, std::int64_t{1} << 30,
                                     std::int64_t{1} << 32, INT64_MAX});
}

std::string Guesser::payload(const Action& action, std::size_t place, const Argument& argument) {
  std::string example(action.text(place));
  const bool is_varied = !example.empty();
  if (!is_varied && random_.one_in(3))
    example = from_earlier(action, place, argument.kind).value_or(Value()).text();
  if (example.empty())
    example = argument.choices.empty() ? random_.pick({"[]", "{}", "[0]", "[{}]", "0"})
                                       : random_.pick(argument.choices);
  if (!is_varied && random_.one_in(4)) return example;
  return to_json(mutate_payload(parse_json(example, argument.name), random_,
                                [&](const Value& scalar) { return like(scalar, action.player); }));
}

}  // namespace cairn
