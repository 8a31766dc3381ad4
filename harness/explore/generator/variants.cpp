#include "harness/explore/generator/variants.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/generator/payloads.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn::explore {
namespace {

constexpr std::size_t most_choices = 16;

// Those that people count in, then round ones, then the ends of machine integers.
std::vector<std::int64_t> telling_numbers(const OwnLots& held) {
  std::vector<std::int64_t> numbers;
  for (std::int64_t small = -1; small <= 16; ++small) numbers.push_back(small);
  numbers.insert(numbers.end(),
                 {20, 24, 25, 32, 50, 64, 99, 100, 128, 255, 256, 1'000, 65'536,
                  std::int64_t{1} << 30, INT32_MAX, std::int64_t{1} << 32, INT64_MAX});
  for (const Lot& lot : std::span(held.data(), std::min(held.size(), most_choices))) {
    const auto count = static_cast<std::int64_t>(std::min<std::uint64_t>(lot.count, INT64_MAX - 1));
    const auto room =
        static_cast<std::int64_t>(std::min<std::uint64_t>(lot.goods.limit.value_or(0), INT32_MAX)) -
        count;
    for (const std::int64_t number : {count, count + 1, std::max<std::int64_t>(room, 0)}) {
      if (!contains(numbers, number)) numbers.push_back(number);
    }
  }
  return numbers;
}

std::array<std::int64_t, 4> at_and_past_the_bounds(const Argument& argument) {
  return {argument.min, argument.max, std::max(argument.min, INT64_MIN + 1) - 1,
          std::min(argument.max, INT64_MAX - 1) + 1};
}

// The kinds that the player holds, and the texts of example payloads.
std::vector<std::string> telling_names(const Verb& verb, const OwnLots& held) {
  std::vector<std::string> names;
  const auto add = [&](const std::string& name) {
    if (!name.empty() && names.size() < 2 * most_choices && !contains(names, name))
      names.push_back(name);
  };
  for (const Argument& argument : verb.args) {
    if (argument.kind != ArgumentKind::json) continue;
    for (const std::string& text : argument.choices) {
      const Value example = parse_json(text, argument.name);
      each_member(example, [&](const Member& member) { add(member.value.text()); });
    }
  }
  for (const Lot& lot : held) add(lot.goods.kind);
  return names;
}

// A count times a price may wrap round to nothing, where neither alone is too large.
std::vector<Action> with_overflowing_products(const Action& action, const Verb& verb) {
  std::vector<Action> variants;
  const auto is_wide = [&](std::size_t place) {
    return verb.args[place].kind == ArgumentKind::integer && count_of_few(verb.args[place]) == 0;
  };
  for (std::size_t first = 0; first < verb.args.size(); ++first) {
    for (std::size_t second = 0; second < verb.args.size(); ++second) {
      if (first == second || !is_wide(second) || verb.args[first].kind != ArgumentKind::integer)
        continue;
      for (const auto& [own_bits, other_bits] : {std::pair(2, 30), {16, 16}, {2, 62}}) {
        Action& variant = variants.emplace_back(action);
        variant.numbers.at(first) = std::int64_t{1} << own_bits;
        variant.numbers.at(second) = std::int64_t{1} << other_bits;
      }
    }
  }
  return variants;
}

void add_variant(std::vector<Action>& variants, Action action, std::size_t place,
                 const Argument& argument, const Value& value) {
  if (argument_of(action, place, argument.kind) == value) return;
  argument.is_text() ? action.set_text(place, value.text())
                     : static_cast<void>(set_argument(action, place, argument.kind, value));
  if (!contains(variants, action)) variants.push_back(std::move(action));
}

}  // namespace

std::vector<Action> variants_with(const Action& action, const Verb& verb,
                                  const std::vector<std::int64_t>& numbers,
                                  const std::vector<std::string>& names) {
  std::vector<Action> variants;
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    const auto add = [&](const Value& value) {
      add_variant(variants, action, place, argument, value);
    };
    if (argument.kind == ArgumentKind::integer) std::ranges::for_each(numbers, add);
    if (argument.kind == ArgumentKind::name) std::ranges::for_each(names, add);
    if (argument.kind != ArgumentKind::json || action.text(place).empty()) continue;
    for (const Value& payload :
         payload_variants(parse_json(action.text(place), argument.name), numbers, names))
      add(to_json(payload));
  }
  return variants;
}

std::vector<Action> siblings_of(const Action& action, const Verb& verb) {
  std::vector<Action> siblings;
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    const std::int64_t number = action.numbers.at(place);
    if (argument.kind != ArgumentKind::integer || count_of_few(argument) == 0) continue;
    if (number > argument.min) add_variant(siblings, action, place, argument, number - 1);
    if (number < argument.max) add_variant(siblings, action, place, argument, number + 1);
  }
  return siblings;
}

std::vector<Action> reversals_of(const Action& action, const Verb& verb) {
  std::vector<Action> reversals;
  for (const auto& [from, to, length] : like_stretches(verb, verb)) {
    if (from + length > to) continue;
    const Action reversal =
        with_stretch(with_stretch(action, action, {from, to, length}), action, {to, from, length});
    reversals.push_back(reversal);
    std::ranges::move(siblings_of(reversal, verb), std::back_inserter(reversals));
  }
  return reversals;
}

std::vector<Action> variants_of(const Action& action, const Verb& verb, const OwnLots& held) {
  std::vector<Action> variants =
      variants_with(action, verb, telling_numbers(held), telling_names(verb, held));
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    const auto add = [&](const Value& value) {
      add_variant(variants, action, place, argument, value);
    };
    std::ranges::for_each(
        std::span(argument.choices).first(std::min(argument.choices.size(), most_choices)), add);
    if (argument.kind == ArgumentKind::integer)
      std::ranges::for_each(at_and_past_the_bounds(argument), add);
    // One thing in both roles, as below.
    for (std::size_t other = 0; other < verb.args.size(); ++other) {
      if (verb.args[other].kind == argument.kind) add(argument_of(action, other, argument.kind));
    }
  }
  std::ranges::move(with_overflowing_products(action, verb), std::back_inserter(variants));
  for (const Stretch& stretch : like_stretches(verb, verb)) {
    if (stretch.from != stretch.to) variants.push_back(with_stretch(action, action, stretch));
  }
  return variants;
}

}  // namespace cairn::explore
