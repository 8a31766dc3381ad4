// An action's arguments as values.
#pragma once

#include <span>

#include "harness/explore/features.hpp"
#include "recorder/stock.hpp"
#include "sim/core/game.hpp"

namespace cairn::explore {

bool names_a_thing(const Verb& verb);
bool takes_one_number(const Verb& verb);
// Null for a text that is left out.
Value argument_of(const Action& action, std::size_t place, ArgumentKind kind);
// False if the argument cannot hold such a value.
bool set_argument(Action& action, std::size_t place, ArgumentKind kind, const Value& value);

// Under which the corpus keeps its words. Those of a payload are JSON texts.
Feature dictionary_key(const Argument& argument);

// The number of its declared values, if they are few enough to be told apart; and one of them.
std::size_t count_of_few(const Argument& argument);
bool is_as_declared(const Argument& argument, const Value& value);
Value one_of_few(const Argument& argument, std::size_t index);
bool is_one_of_few(const Argument& argument, const Value& value);

// Two or more arguments in a row that take the same values in two verbs, or at two places in one.
struct Stretch {
  std::size_t from = 0;
  std::size_t to = 0;
  std::size_t length = 0;
};
std::vector<Stretch> like_stretches(const Verb& from, const Verb& to);
Action with_stretch(Action action, const Action& other, const Stretch& stretch);

// Both stand for its verb and names. The first adds which numbers are negative, zero or large, and
// the second roughly what they are.
std::array<Feature, 2> shapes_of(const Action& action);

// Stands for a name, or for the texts of a payload without its numbers.
Feature words_in(std::string_view text, const Argument& argument);
// Those of its first such argument, which may choose among the things that its verb does.
Feature mode_of(const Action& action, const Verb& verb);

List things_in(const Action& action, const GameInfo& info);
// The first of those, or null.
Value thing_in(const Action& action, const GameInfo& info);
// With that for its first id, if it takes one.
Action aimed_at(const Value& thing, Action action, const Verb& verb);

// With their id. Their kind comes wherever it is a choice, and in place of any of a set of
// `others`.
Action aimed_at_goods(const Goods& goods, Action action, const Verb& verb, std::uint32_t others);

// Why the action at that place in its tick was rejected; null if it was not.
const std::string* reason_text_for(std::size_t index, const Events& events);
// That without its numbers, or zero.
Feature reason_for(std::size_t index, const Events& events);

}  // namespace cairn::explore
