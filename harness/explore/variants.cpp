#include "harness/explore/variants.hpp"

#include "harness/explore/arguments.hpp"
#include "harness/explore/payloads.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_choices = 16;

// Those that people count in, then round ones, then the ends of machine integers.
std::vector<std::int64_t> telling_numbers(const Stock* stock, std::uint32_t player) {
  std::vector<std::int64_t> numbers;
  for (std::int64_t small = -1; small <= 16; ++small) numbers.push_back(small);
  numbers.insert(numbers.end(),
                 {20, 24, 25, 32, 50, 64, 99, 100, 128, 255, 256, 1'000, 65'536,
                  std::int64_t{1} << 30, INT32_MAX, std::int64_t{1} << 32, INT64_MAX});
  for (const Lot& lot :
       lots_of(stock, player).first(std::min(lots_of(stock, player).size(), most_choices))) {
    const auto count = static_cast<std::int64_t>(std::min<std::uint64_t>(lot.count, INT64_MAX - 1));
    for (const std::int64_t number : {count, count + 1}) {
      if (!contains(numbers, number)) numbers.push_back(number);
    }
  }
  return numbers;
}

}  // namespace

std::vector<Action> variants_of(const Action& action, const Verb& verb, const Stock* stock) {
  const std::vector<std::int64_t> numbers = telling_numbers(stock, action.player);
  std::vector<std::string> kinds;
  for (const Lot& lot : lots_of(stock, action.player)) {
    if (kinds.size() < most_choices && !contains(kinds, lot.goods.kind))
      kinds.push_back(lot.goods.kind);
  }
  std::vector<Action> variants;
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    const auto add = [&](const Value& value) {
      Action variant = action;
      argument.is_text() ? variant.set_text(place, value.text())
                         : static_cast<void>(set_argument(variant, place, argument.kind, value));
      if (variant != action && !contains(variants, variant)) variants.push_back(std::move(variant));
    };
    for (const std::string& choice :
         std::span(argument.choices).first(std::min(argument.choices.size(), most_choices)))
      add(choice);
    if (argument.kind == ArgumentKind::integer) {
      for (const std::int64_t number : numbers) add(number);
      for (const std::int64_t bound : {argument.min, argument.max}) add(bound);
    }
    if (argument.kind == ArgumentKind::json && !action.text(place).empty()) {
      for (const Value& payload : payload_variants(parse_json(action.text(place), argument.name),
                                                   argument.choices, numbers, kinds))
        add(to_json(payload));
    }
    // One thing in both roles.
    for (std::size_t other = 0; other < verb.args.size(); ++other) {
      if (verb.args[other].kind == argument.kind) add(argument_of(action, other, argument.kind));
    }
  }
  return variants;
}

std::vector<Action> modest_variants_of(const Action& action, const Verb& verb) {
  std::vector<Action> variants;
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    if (argument.kind == ArgumentKind::integer) variants.emplace_back(action).numbers.at(place) = 1;
    if (argument.kind != ArgumentKind::json || action.text(place).empty()) continue;
    for (const Value& payload :
         payload_variants(parse_json(action.text(place), argument.name), {}, {1}, {}))
      variants.emplace_back(action).set_text(place, to_json(payload));
  }
  return variants;
}

}  // namespace cairn
