#include "harness/explore/generator/arguments.hpp"

#include <bit>

#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn::explore {

namespace {

constexpr std::size_t most_few_names = 64;
constexpr double most_few_numbers = 17;

}  // namespace

bool names_a_thing(const Verb& verb) {
  return std::ranges::count(verb.args, ArgumentKind::id, &Argument::kind) > 0;
}

bool takes_one_number(const Verb& verb) {
  return verb.args.size() == 1 && verb.args[0].kind == ArgumentKind::integer;
}

Value argument_of(const Action& action, std::size_t place, ArgumentKind kind) {
  if (kind == ArgumentKind::real) return action.real(place);
  if (kind == ArgumentKind::integer || (kind == ArgumentKind::id && action.text(place).empty()))
    return action.numbers.at(place);
  return action.text(place).empty() ? Value() : Value(action.text(place));
}

bool set_argument(Action& action, std::size_t place, ArgumentKind kind, const Value& value) {
  if (!value.text().empty() && (kind == ArgumentKind::name || kind == ArgumentKind::id)) {
    action.numbers.at(place) = 0;
    action.set_text(place, value.text());
    return true;
  }
  if (kind == ArgumentKind::real && value.real()) {
    action.numbers.at(place) = std::bit_cast<std::int64_t>(*value.real());
    return true;
  }
  if ((kind != ArgumentKind::integer && kind != ArgumentKind::id) || !value.whole()) return false;
  action.numbers.at(place) = *value.whole();
  if (!action.text(place).empty()) action.set_text(place, "");
  return true;
}

Feature dictionary_key(const Argument& argument) {
  return feature_of(argument.name) + (argument.kind == ArgumentKind::json ? 1 : 0);
}

std::size_t count_of_few(const Argument& argument) {
  if (argument.kind == ArgumentKind::name)
    return argument.choices.size() <= most_few_names ? argument.choices.size() : 0;
  const double numbers = 1 + static_cast<double>(argument.max) - static_cast<double>(argument.min);
  return argument.kind == ArgumentKind::integer && numbers > 1 && numbers <= most_few_numbers
             ? static_cast<std::size_t>(numbers)
             : 0;
}

bool is_one_of_few(const Argument& argument, const Value& value) {
  for (std::size_t i = 0; i < count_of_few(argument); ++i) {
    if (one_of_few(argument, i) == value) return true;
  }
  return false;
}

bool is_as_declared(const Argument& argument, const Value& value) {
  if (argument.kind == ArgumentKind::name)
    return argument.choices.empty() || contains(argument.choices, value.text());
  return argument.kind != ArgumentKind::integer ||
         (value.whole() && value.integer() >= argument.min && value.integer() <= argument.max);
}

Value one_of_few(const Argument& argument, std::size_t index) {
  return argument.kind == ArgumentKind::name
             ? Value(argument.choices[index])
             : Value(argument.min + static_cast<std::int64_t>(index));
}

std::vector<Stretch> like_stretches(const Verb& from, const Verb& to) {
  const auto are_alike = [&](std::size_t here, std::size_t there) {
    if (here >= from.args.size() || there >= to.args.size()) return false;
    const Argument& one = from.args[here];
    const Argument& other = to.args[there];
    return one.kind == other.kind &&
           (one.name == other.name || std::tie(one.min, one.max, one.choices) ==
                                          std::tie(other.min, other.max, other.choices));
  };
  std::vector<Stretch> stretches;
  for (std::size_t here = 0; here < from.args.size(); ++here) {
    for (std::size_t there = 0; there < to.args.size(); ++there) {
      std::size_t length = 0;
      while (are_alike(here + length, there + length)) ++length;
      if (length > 1 && !are_alike(here - 1, there - 1)) stretches.push_back({here, there, length});
    }
  }
  return stretches;
}

Action with_stretch(Action action, const Action& other, const Stretch& stretch) {
  for (std::size_t i = 0; i < stretch.length; ++i) {
    action.numbers.at(stretch.to + i) = other.numbers.at(stretch.from + i);
    if (other.text(stretch.from + i) != action.text(stretch.to + i))
      action.set_text(stretch.to + i, std::string(other.text(stretch.from + i)));
  }
  return action;
}

std::array<Feature, 2> shapes_of(const Action& action) {
  Feature rough = action.verb;
  for (const std::string& text : action.texts)
    rough = combine(rough, text.starts_with('{') || text.starts_with('[') ? 0 : feature_of(text));
  Feature fine = ~rough;
  for (const std::int64_t number : action.numbers) {
    rough = combine(rough, number < 0 ? 0 : number == 0 ? 1 : number > INT16_MAX ? 2 : 3);
    fine = combine(fine, roughly(number, 8, 1));
  }
  return {rough, fine};
}

Feature words_in(std::string_view text, const Argument& argument) {
  if (text.empty() || argument.kind == ArgumentKind::name) return feature_of(text);
  Feature words = 1;
  const Value payload = parse_json(text, argument.name);
  each_member(payload, [&](const Member& member) {
    if (!member.value.text().empty()) words += feature_of(member.value.text());
  });
  return words;
}

Feature mode_of(const Action& action, const Verb& verb) {
  const auto first = std::ranges::find_if(verb.args, &Argument::is_text);
  return first == verb.args.end()
             ? 0
             : words_in(action.text(static_cast<std::size_t>(first - verb.args.begin())), *first);
}

List things_in(const Action& action, const GameInfo& info) {
  List things;
  for (std::size_t place = 0; const Argument& argument : info.verbs[action.verb].args) {
    if (argument.kind == ArgumentKind::id)
      things.push_back(argument_of(action, place, argument.kind));
    ++place;
  }
  return things;
}

Value thing_in(const Action& action, const GameInfo& info) {
  const std::vector<Argument>& arguments = info.verbs[action.verb].args;
  const auto id = std::ranges::find(arguments, ArgumentKind::id, &Argument::kind);
  return id == arguments.end()
             ? Value()
             : argument_of(action, static_cast<std::size_t>(id - arguments.begin()), id->kind);
}

Action aimed_at(const Value& thing, Action action, const Verb& verb) {
  const auto id = std::ranges::find(verb.args, ArgumentKind::id, &Argument::kind);
  if (id != verb.args.end())
    set_argument(action, static_cast<std::size_t>(id - verb.args.begin()), id->kind, thing);
  return action;
}

Action aimed_at_goods(const Goods& goods, Action action, const Verb& verb, std::uint32_t others) {
  const auto is_another = [&](std::string_view text) {
    return !text.empty() && (bit_of_a_kind(text) & others) != 0;
  };
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    if (argument.kind == ArgumentKind::name &&
        (argument.choices.empty() ? is_another(action.text(place))
                                  : contains(argument.choices, goods.kind)))
      action.set_text(place, goods.kind);
    if (argument.kind != ArgumentKind::json || action.text(place).empty()) continue;
    Value payload = parse_json(action.text(place), argument.name);
    each_member(payload, [&](Member& member) {
      if (is_another(member.value.text())) member.value = goods.kind;
    });
    action.set_text(place, to_json(payload));
  }
  return goods.id.is_null() ? action : aimed_at(goods.id, action, verb);
}

const std::string* reason_text_for(std::size_t index, const Events& events) {
  for (const Event& event : events.list()) {
    if (event.kind == "reject" && std::cmp_equal(event.fields["index"].integer(), index))
      return &event.fields["reason"].text();
  }
  return nullptr;
}

Feature reason_for(std::size_t index, const Events& events) {
  const std::string* text = reason_text_for(index, events);
  return text != nullptr ? sort_of(*text) : 0;
}

}  // namespace cairn::explore
