// The mutator that tries the constants of the game's source as arguments. Most come to the same
// end. One that does not has got past a condition, so it is kept as a word, and followed further.
#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/payloads.hpp"
#include "harness/explore/mutators/mutators.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_constants = 64;  // For one argument at a time.
constexpr std::size_t tries_in_a_tick = 12;
constexpr std::size_t usual_ends_per_odd_one = 3;
constexpr int deepest_nesting = 5;

// The next that this use has not had.
List next_constants(const Context& context, Feature use, ArgumentKind kind) {
  const bool is_text = kind == ArgumentKind::name;
  List some;
  for (auto left = std::min(context.corpus.constants.at(is_text ? 1 : 0).size(), most_constants);
       left > 0; --left) {
    if (const auto constant = context.generator.next_constant(combine(use, is_text), kind))
      some.push_back(*constant);
  }
  return some;
}

std::vector<Action> with_constants_in_its_payload(const Context& context, Feature use,
                                                  const Action& action, std::size_t place) {
  std::vector<std::int64_t> numbers;
  for (const Value& each : next_constants(context, use, ArgumentKind::integer)) {
    if (each.whole()) numbers.push_back(*each.whole());
  }
  std::vector<std::string> texts;
  for (const Value& each : next_constants(context, use, ArgumentKind::name))
    texts.push_back(each.text());
  std::vector<Action> variants;
  for (const Value& payload :
       payload_variants(parse_json(action.text(place), "a payload"), numbers, texts))
    variants.emplace_back(action).set_text(place, to_json(payload));
  return variants;
}

std::vector<Action> with_constants(const Context& context, Feature use, const Action& action,
                                   std::size_t place) {
  const Argument& argument = context.executor.info().verbs[action.verb].args[place];
  if (argument.kind == ArgumentKind::json)
    return action.text(place).empty() ? std::vector<Action>()
                                      : with_constants_in_its_payload(context, use, action, place);
  const std::string own(action.text(place));
  const bool may_be_a_prefix =
      !contains(argument.choices, own) && contains(context.corpus.constants[1], Value(own));
  std::vector<Action> variants;
  for (const Value& constant : next_constants(context, use, argument.kind)) {
    set_argument(variants.emplace_back(action), place, argument.kind, constant);
    if (may_be_a_prefix) variants.emplace_back(action).set_text(place, own + constant.text());
  }
  return variants;
}

// Of the action that has just been accepted.
Feature end_of_the_last(Executor& executor) {
  if (executor.observer().last_new_code == executor.ticks())
    return combine(feature_of("new code"), static_cast<std::uint64_t>(executor.steps()));
  executor.look();
  Feature end = executor.memory().last_yield == executor.ticks() ? 1 : 0;
  for (const Fact& fact : executor.memory().facts->list) end += combine(fact.family, fact.value);
  return end;
}

}  // namespace

void Mutation::try_constants() {
  follow_constants(until(way_, way_.actions.back().tick), cause(), 0);
}

// The next condition may be on another argument, on the next such action, or on a verb that is
// seldom accepted.
void Mutation::follow_constants(const Script& way, const Action& action, int depth) {
  Corpus& corpus = context_.corpus;
  const std::vector<Argument>& arguments = info_.verbs[action.verb].args;
  for (std::size_t place = 0; place < arguments.size() && depth < deepest_nesting; ++place) {
    const Argument& argument = arguments[place];
    const Feature use = combine(depth == 0 ? target_.feature : random_.word(), action.verb, place);
    for (const Action& odd : odd_ones_out(way, with_constants(context_, use, action, place))) {
      const Value word = argument_of(odd, place, argument.kind);
      if (is_one_of_few(argument, word) ||
          contains(corpus.words_for(dictionary_key(argument)), word))
        continue;
      corpus.add_word(dictionary_key(argument), word);
      executor_.go_to(way);
      const bool is_accepted = executor_.play({odd});
      const Script further = executor_.script();
      std::vector<Action> sequels{odd};
      for (std::uint32_t verb = 0; verb < own_verbs(info_); ++verb) {
        if (verb != odd.verb && corpus.rates.chance(Topic::accepted, verb) < seldom)
          sequels.push_back(generator_.guess_at(verb, odd.player).action);
      }
      if (is_accepted) executor_.play({odd});
      if (arguments.size() > 1 || argument.is_text()) follow_constants(way, odd, depth + 1);
      for (const Action& sequel : is_accepted ? sequels : std::vector<Action>())
        follow_constants(further, sequel, depth + 1);
    }
  }
}

// Each is played at the end of the way. Those that are rejected can share a tick.
std::vector<Action> Mutation::odd_ones_out(const Script& way, std::span<const Action> variants) {
  std::map<Feature, std::vector<Action>> by_end;
  std::size_t tried = 0;
  for (bool is_alone = true; tried < variants.size() && !executor_.has_ended();) {
    std::vector<Action> some;
    for (const Action& variant : variants.subspan(tried)) {
      if (some.size() == (is_alone ? 1 : tries_in_a_tick) || generator_.shies_from(variant)) break;
      some.push_back(variant);
    }
    tried += some.empty() ? 1 : 0;
    executor_.go_to(way);
    if (some.empty() || executor_.is_over()) continue;
    const bool any_accepted = executor_.step(some);
    for (std::size_t i = 0; i < some.size(); ++i) {
      const Feature reason = reason_for(i, executor_.run().last_events());
      if (reason == 0 && some.size() > 1) break;
      by_end[reason != 0 ? reason : end_of_the_last(executor_)].push_back(some[i]);
      ++tried;
    }
    is_alone = any_accepted || !generator_.takes_several_a_tick();
  }
  std::size_t most = 0;
  for (const auto& [end, actions] : by_end) most = std::max(most, actions.size());
  std::vector<Action> odd;
  for (const auto& [end, actions] : by_end) {
    if (actions.size() * usual_ends_per_odd_one <= most)
      odd.insert(odd.end(), actions.begin(), actions.end());
  }
  // Such as amounts, of which each has its own end.
  if (odd.size() > most) odd.clear();
  return odd;
}

}  // namespace cairn::explore
