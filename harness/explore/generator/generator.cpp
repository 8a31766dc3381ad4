#include "harness/explore/generator/generator.hpp"

#include <cmath>

#include "harness/explore/generator/arguments.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::explore {
namespace {

constexpr std::uint64_t rejections_per_rare_one = 24;
constexpr std::uint64_t rejections_per_far_one = 4;
constexpr std::uint64_t guesses_to_be_rejected = 64;
constexpr Tick longest_pause_to_keep_track = 8;
constexpr double least_chance_of_a_likely_guess = 0.6;
constexpr int most_retries = 12;
constexpr int tries_at_another_thing = 4;
constexpr std::size_t most_examples = 24;
constexpr double share_of_tuples = 0.3;
constexpr double tries_worth_a_crash = 20;
constexpr double weight_of_the_untried = 0.3;

}  // namespace

Generator::Generator(Executor& executor, Corpus& corpus, FuzzRandom& random)
    : obstacles(corpus.rates),
      roles(executor.info().verbs, executor.cast(), corpus.rates),
      executor_(executor),
      info_(executor.info()),
      corpus_(corpus),
      rates_(corpus.rates),
      random_(random),
      everyone_(executor.cast().everyone()),
      whereabouts_(executor, corpus.rates) {
  for (std::uint32_t verb = 0; verb < own_verbs(info_); ++verb) {
    const std::vector<Argument>& arguments = info_.verbs[verb].args;
    // Such a number may be a stage, a tier or a chest.
    if (takes_one_number(info_.verbs[verb]) && count_of_few(arguments[0]) > 0) {
      for (std::size_t i = 0; i < count_of_few(arguments[0]); ++i) {
        const Value number = one_of_few(arguments[0], i);
        sorts_.push_back(
            {combine(verb, static_cast<std::uint64_t>(number.integer())), verb, 0, number});
      }
      continue;
    }
    auto named = std::ranges::find_if(arguments, [](const Argument& each) {
      return each.kind == ArgumentKind::name && count_of_few(each) > 0;
    });
    // A payload may be more than any of its examples.
    if (named == arguments.end()) {
      sorts_.push_back({combine(verb, 0), verb});
      named = std::ranges::find(arguments, ArgumentKind::json, &Argument::kind);
    }
    if (named == arguments.end() ||
        (named->kind == ArgumentKind::json && named->choices.size() > most_examples))
      continue;
    for (const std::string& choice : named->choices)
      sorts_.push_back({combine(verb, words_in(choice, *named)), verb, named - arguments.begin(),
                        choice, named->kind == ArgumentKind::name ? feature_of(choice) : 0});
  }
  for (Sort& sort : sorts_)
    sort.stems = stems_in(info_.verbs[sort.verb].name + ' ' + sort.value.text());
}

// With the facts that may decide whether it is accepted.
Guess Generator::begin(std::uint32_t player) const {
  Guess guess{{player}};
  guess.facts.push_back(player);
  for (const auto& [actor, facts] : executor_.memory().brought_about) {
    if (actor != player && !facts.empty())
      guess.facts.push_back(~combine(facts.back().family, facts.back().value));
    if (actor != player) continue;
    for (const Fact& fact : facts) guess.facts.push_back(combine(fact.family, fact.value));
  }
  return guess;
}

Guess Generator::guess(std::uint32_t player, const Taste& taste) {
  Guess guess = begin(player);
  complete(guess, weighted_pick(sorts_, random_, [&](const Sort& each) {
             const double liking = taste(each.verb);
             if (liking == 0) return 0.0;
             const auto [chance, untried] =
                 corpus_.acceptance.of(each.feature, {guess.facts.data(), guess.facts.size()});
             const auto times = [&](Topic topic, Feature key) {
               return 4 + static_cast<double>(rates_.of(topic, key).hits);
             };
             const double rarity = 1 / (fourth_root(times(Topic::sort_accepted, each.feature)) *
                                        std::sqrt(times(Topic::accepted, each.verb)));
             const double fit =
                 each.name != 0 ? whereabouts_.fit_of(each.verb, each.name, player) : 1;
             // What has hardly ever been accepted may need something that the model does not see.
             const double hope = rates_.of(Topic::accepted, each.verb).hits < 2 * least_evidence
                                     ? seldom
                                     : seldom * seldom;
             return liking * (chance + weight_of_the_untried * untried + hope) * rarity * fit;
           }));
  return guess;
}

Guess Generator::guess(std::uint32_t player, const Sort& sort) {
  Guess guess = begin(player);
  complete(guess, sort);
  return guess;
}

void Generator::complete(Guess& guess, const Sort& sort) {
  guess.action.verb = sort.verb;
  guess.sorts.push_back(sort.feature);
  if (sort.place && sort.name != 0) {
    guess.places = whereabouts_.places_of(sort.name, guess.action.player);
    guess.action.set_text(*sort.place, sort.value.text());
  }
  guess.chance =
      corpus_.acceptance.of(sort.feature, {guess.facts.data(), guess.facts.size()}).chance;
  const std::size_t places = info_.verbs[sort.verb].args.size();
  for (std::size_t place = 0; place < places; ++place) {
    if (place != sort.place || random_.below(sort.value.whole() ? 4 : 64) < edge_share) {
      fill(guess, place);
    } else if (!sort.value.whole()) {
      guess.action.set_text(place, sort.value.text());
    } else if (awaits_a_rejection(sort.verb) && random_.one_in(4)) {
      guess.action.numbers = edge_action(info_, sort.verb, random_).numbers;
      guess.is_wild = true;
    } else {
      guess.action.numbers.at(place) = sort.value.integer();
    }
  }
  if (sort.place && info_.verbs[sort.verb].args[*sort.place].kind == ArgumentKind::json &&
      random_.one_in(edge_share == 0 ? 4 : 2))
    fill(guess, *sort.place);
  if (edge_share == 0 || random_.one_in(2)) name_different_things(guess);
  if (places > 1 && random_.one_in(3)) borrow_arguments(guess, sort.place);
  if (places > 1 && happens(share_of_tuples, random_)) take_a_tuple(guess);
  if (!sort.place || sort.value.whole() || guess.action.text(*sort.place) != sort.value.text())
    guess.sorts.front() = sort_of_action(guess.action);
}

// It is not known yet how a wrong value is rejected, and it may still be.
bool Generator::awaits_a_rejection(std::uint32_t verb) const {
  return rates_.of(Topic::reason, verb).tries == 0 &&
         rates_.of(Topic::accepted, verb).tries < guesses_to_be_rejected;
}

// Each id is guessed alone, and often from the same few.
void Generator::name_different_things(Guess& guess) {
  const std::vector<Argument>& arguments = info_.verbs[guess.action.verb].args;
  List named;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    if (arguments[place].kind != ArgumentKind::id) continue;
    const auto thing = [&] { return argument_of(guess.action, place, ArgumentKind::id); };
    for (int left = tries_at_another_thing; left > 0 && contains(named, thing()); --left)
      fill(guess, place);
    named.push_back(thing());
  }
}

// A payload is of the sort of an example that has the same texts.
Feature Generator::sort_of_action(const Action& action) const {
  const auto first = std::ranges::find_if(
      sorts_, [&](const Sort& each) { return each.verb == action.verb && each.place; });
  if (first == sorts_.end()) return combine(action.verb, 0);
  const std::size_t place = *first->place;
  return combine(action.verb,
                 first->value.whole()
                     ? static_cast<std::uint64_t>(action.numbers.at(place))
                     : words_in(action.text(place), info_.verbs[action.verb].args[place]));
}

// A stretch of an earlier action's arguments, where they fit: the slot that was just filled, or the
// kind and count that were just deposited.
void Generator::borrow_arguments(Guess& guess, std::optional<std::size_t> kept) {
  const std::vector<TimedAction> recent = executor_.last_accepted(random_.pick({2U, 8U}));
  if (recent.empty()) return;
  const Action& earlier =
      recent[static_cast<std::size_t>(random_.below(static_cast<int>(recent.size())))].action;
  const auto stretches = like_stretches(info_.verbs[earlier.verb], info_.verbs[guess.action.verb]);
  if (stretches.empty()) return;
  const Stretch stretch = random_.pick(stretches);
  const Action borrowed = with_stretch(guess.action, earlier, stretch);
  if (kept && borrowed.text(*kept) != guess.action.text(*kept)) return;
  guess = {borrowed, guess.chance, {guess.sorts.front()}, guess.facts};
  if (stretch.length == info_.verbs[borrowed.verb].args.size())
    fill(guess, static_cast<std::size_t>(random_.below(static_cast<int>(stretch.length))));
}

Guess Generator::vary(Action action, std::optional<std::size_t> place) {
  const auto places = static_cast<int>(info_.verbs[action.verb].args.size());
  Guess guess{std::move(action)};
  if (places > 0) fill(guess, place ? *place : static_cast<std::size_t>(random_.below(places)));
  guess.sorts.clear();
  return guess;
}

bool Generator::shies_from(const Action& action) {
  if (rates_.of(Topic::crashes).tries == 0) return false;
  const auto [rough, fine] = shapes_of(action);
  const Rate rate = rates_.of(Topic::crashes, rough);
  const Rate own = rates_.of(Topic::crashes, fine);
  // Numbers that have not been tried may do no harm, or another.
  const double credit =
      static_cast<double>(rate.tries) / tries_worth_a_crash + (own.tries == 0 ? 1 : 0);
  return rate.hits > 0 && (own.tries == 0 || own.hits > 0) &&
         !happens(credit / squared(static_cast<double>(rate.hits)), random_);
}

bool Generator::play(std::vector<Guess> guesses) {
  std::erase_if(guesses, [&](const Guess& guess) { return shies_from(guess.action); });
  setback_.reset();
  if (executor_.is_over()) return false;
  if (guesses.empty()) return executor_.play({});
  std::vector<Action> actions;
  actions.reserve(guesses.size());
  for (const Guess& guess : guesses) actions.push_back(guess.action);
  const bool any_accepted = executor_.play(std::move(actions));
  learn(guesses);
  if (any_accepted || guesses.front().sorts.empty()) return any_accepted;
  const std::vector<Guess> retries = take_retries();
  return !retries.empty() && play(retries);
}

void Generator::learn(std::span<const Guess> guesses, std::size_t first) {
  const Events& events = executor_.run().last_events();
  const bool goes_by_yield = never_rejects();
  keep_track(guesses, first);
  for (std::size_t i = 0; i < guesses.size(); ++i) {
    const Guess& guess = guesses[i];
    const std::uint32_t player = guess.action.player;
    const bool accepted = !contains(events.rejected(), first + i);
    if (std::ranges::any_of(guesses.first(i),
                            [&](const Guess& other) { return other.action.player == player; })) {
      // That a long shot fails tells nothing.
      if (!guess.sorts.empty() && (accepted || guess.chance > least_chance_of_a_likely_guess))
        rates_.note(accepted, Topic::later_in_a_tick);
      if (!accepted && !takes_several_a_tick()) continue;
    }
    if (rates_.of(Topic::crashes).tries > 0) {
      for (const Feature shape : shapes_of(guess.action)) rates_.note(0, Topic::crashes, shape);
    }
    const bool served =
        goes_by_yield ? executor_.memory().last_yield == executor_.ticks() : accepted;
    const Attempt attempt = hear_of(guess, accepted ? nullptr : reason_text_for(first + i, events));
    const Feature reason = attempt.reason;
    const bool is_circumstantial = obstacles.is_circumstantial(attempt);
    for (std::size_t place = 0;
         place < info_.verbs[guess.action.verb].args.size() && !is_circumstantial; ++place)
      learn_argument(guess, place, served, reason);
    if (accepted && executor_.stock() != nullptr &&
        events.rejected().size() + 1 == first + guesses.size())
      roles.learn(guess.action, executor_.stock()->changes());
    if (accepted && executor_.observer().last_new_code == executor_.ticks())
      learn_of_new_code(guess);
    if (guess.sorts.empty()) continue;
    if (!guess.is_wild && !is_circumstantial)
      whereabouts_.learn(guess.action.verb, guess.places, accepted);
    if (!accepted && !info_.verbs[guess.action.verb].args.empty()) {
      rates_.note(0, Topic::reason, guess.action.verb);
      rates_.note(0, Topic::reason, guess.action.verb, reason);
      if (!is_circumstantial &&
          rejections_per_rare_one * rates_.of(Topic::reason, guess.action.verb, reason).tries <
              rates_.of(Topic::reason, guess.action.verb).tries)
        near_miss_ = guess.action;
    }
    rates_.note(accepted, Topic::player_accepted, player);
    rates_.note(accepted, Topic::accepted, guess.action.verb);
    if (player == executor_.cast().leader()) rates_.note(accepted, Topic::accepted);
    if (accepted)
      rates_.note(executor_.run().run().finished(), Topic::ends_the_run, guess.action.verb);
    for (const Feature sort : guess.sorts) {
      rates_.note(accepted, Topic::sort_accepted, sort);
      corpus_.acceptance.learn(sort, {guess.facts.data(), guess.facts.size()}, accepted);
    }
    if (!goes_by_yield) learn_outcome(guess, reason);
  }
}

// What lifts an obstacle can be told only while it has heard of all that was accepted.
void Generator::keep_track(std::span<const Guess> guesses, std::size_t first) {
  for (std::size_t i = 0; i < guesses.size(); ++i)
    heard_deeds_ += contains(executor_.run().last_events().rejected(), first + i) ? 0 : 1;
  const Tick pause = executor_.ticks() - heard_ticks_;
  if (heard_deeds_ != executor_.memory().accepted_actions || pause <= 0 ||
      pause > longest_pause_to_keep_track)
    obstacles.lose_track();
  std::tie(heard_deeds_, heard_ticks_) =
      std::pair(executor_.memory().accepted_actions, executor_.ticks());
  setback_.reset();
}

Attempt Generator::hear_of(const Guess& guess, const std::string* reason) {
  const Action& action = guess.action;
  const Attempt attempt{action.player, action.verb, sort_of_action(action),
                        mode_of(action, info_.verbs[action.verb]),
                        reason != nullptr ? sort_of(*reason) : 0};
  obstacles.hear(attempt, /*is_earnest=*/!guess.is_wild);
  if (reason != nullptr &&
      (!setback_ ||
       (!guess.is_wild && obstacles.is_checked_later(attempt.reason, setback_->attempt.reason))))
    setback_ = {guess, attempt, *reason};
  return attempt;
}

bool Generator::has_got_far(const Attempt& attempt) const {
  return rejections_per_far_one * rates_.of(Topic::reason, attempt.verb, attempt.reason).tries <
         rates_.of(Topic::reason, attempt.verb).tries;
}

void Generator::wait(Tick ticks) {
  executor_.wait(ticks);
  heard_ticks_ += ticks;
  obstacles.hear_a_wait(ticks);
}

void Generator::learn_outcome(const Guess& guess, Feature reason) {
  const std::uint32_t player = guess.action.player;
  const Feature sort = guess.sorts.front();
  if (reason == 0) {
    for (const Feature each : std::span(guess.sorts.data(), guess.is_wild ? 0 : guess.sorts.size()))
      executor_.observer().hear_outcome(guess.action, each, 0);
  } else if (!guess.is_wild && rates_.of(Topic::sort_accepted, sort).hits == 0 &&
             rates_.of(Topic::player_accepted, player).hits > 0) {
    rates_.note(0, Topic::outcome, sort, reason);
    if (executor_.memory().idle_ticks > 0)
      executor_.observer().hear_outcome(guess.action, sort, reason);
  }
}

// A blind value is seldom "too far away" or "out of stock". So a reason that few of them get shows
// a value of the right sort, long before one is accepted.
void Generator::learn_argument(const Guess& guess, std::size_t place, bool accepted,
                               Feature reason) {
  const Argument& argument = info_.verbs[guess.action.verb].args[place];
  const Feature slot = combine(guess.action.verb, place);
  if (guess.blind[place]) {
    rates_.note(accepted, Topic::blind_reason, slot);
    rates_.note(0, Topic::blind_reason, slot, reason);
  }
  const Rate blind = rates_.of(Topic::blind_reason, slot);
  const bool is_choosy = blind.tries >= least_evidence && blind.estimate() < 2 * seldom;
  const bool is_a_near_miss = is_choosy && reason != 0 &&
                              16 * rates_.of(Topic::blind_reason, slot, reason).tries < blind.tries;
  for (const Feature source : guess.sources[place]) {
    if (source != 0)
      rates_.note(accepted || (is_a_near_miss &&
                               rates_.chance(Topic::accepted, guess.action.verb) < seldom),
                  Topic::source_serves, source);
  }
  if (argument.kind != ArgumentKind::id && count_of_few(argument) == 0 &&
      guess.sources[place][0] != 0 && (is_a_near_miss || (is_choosy && accepted)))
    corpus_.add_word(dictionary_key(argument), argument_of(guess.action, place, argument.kind));
}

// Its constants may have got past one condition of several.
void Generator::learn_of_new_code(const Guess& guess) {
  const std::vector<Argument>& arguments = info_.verbs[guess.action.verb].args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    const Value value = argument_of(guess.action, place, arguments[place].kind);
    const Feature source =
        combine(combine(guess.action.verb, place), static_cast<std::uint64_t>(Source::constant));
    if (guess.sources[place][0] == source && !is_one_of_few(arguments[place], value))
      corpus_.add_word(dictionary_key(arguments[place]), value);
  }
}

std::vector<Guess> Generator::take_retries() {
  const std::optional<Action> action = std::exchange(near_miss_, {});
  std::vector<Guess> retries;
  for (int tries = 0; action && takes_several_a_tick() && tries < 3 * most_retries &&
                      std::ssize(retries) < most_retries;
       ++tries) {
    Guess guess = vary(*action);
    if (guess.action != *action && find_by(retries, &Guess::action, guess.action) == nullptr)
      retries.push_back(std::move(guess));
  }
  return retries;
}

void Generator::change_temper() {
  edge_share = random_.pick({0, 0, 1, 1, 4});
  loyalty = random_.pick({1, 4, 16});
  thrift = random_.pick({1, 1, 8, 48});
  echo = random_.pick({1, 1, 12});
}

void Generator::focus_on(const Action& action) { focus_on(thing_in(action, info_)); }

// Two meet often enough to race and to trade. A crowd of others weighs as much as those.
std::uint32_t Generator::any_player() {
  const std::size_t players = executor_.cast().players.size();
  const double others_share = std::min(0.2, 2 / static_cast<double>(players));
  return weighted_pick(everyone_, random_, [&](const std::uint32_t& player) {
    const auto place = static_cast<std::size_t>(&player - everyone_.data());
    const double share = place >= players ? 0.02 : place < 2 ? 1 : others_share;
    return share * (rates_.chance(Topic::player_accepted, player) + least_weight);
  });
}

std::uint32_t Generator::other_than(std::uint32_t player) {
  std::uint32_t other = player;
  for (int tries = 0; tries < 6 && other == player; ++tries) other = any_player();
  return other;
}

double Generator::liking_for(std::uint32_t verb) const {
  return rates_.chance(Topic::ends_the_run, verb) < 0.6 ? 1 : seldom / 2;
}

bool Generator::takes_several_a_tick() const {
  const Rate rate = rates_.of(Topic::later_in_a_tick);
  return !never_rejects() && (rate.tries < 48 || rate.hits * 20 > rate.tries);
}

bool Generator::never_rejects() const { return rates_.chance(Topic::accepted) > 0.97; }

}  // namespace cairn::explore
