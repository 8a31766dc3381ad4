#include "harness/explore/generator/roles.hpp"

#include "harness/explore/generator/arguments.hpp"
#include "harness/explore/observers/owners.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn::explore {
namespace {

constexpr std::int64_t largest_part = 16'384;
constexpr std::int64_t most_that_seems_no_amount = 4;
constexpr std::int64_t most_absent_players = 12;
constexpr double least_chance_of_an_amount = 0.45;

double seeming_of_an_amount(const Argument& argument) {
  if (argument.min == 1 && argument.max > most_that_seems_no_amount)
    return count_of_few(argument) == 0 ? 0.7 : 0.5;
  return count_of_few(argument) == 0 ? 0.5 : 0.2;
}

bool is_a_number(const Argument& argument) {
  return argument.kind == ArgumentKind::integer && argument.max > 1;
}

}  // namespace

// An amount divides the change of each count.
void Roles::learn(const Action& action, const std::vector<LotChange>& changes) {
  if (changes.empty()) return;
  for (std::size_t place = 0; place < verbs_[action.verb].args.size(); ++place) {
    const std::int64_t number = action.numbers.at(place);
    if (!is_a_number(verbs_[action.verb].args[place]) || number < 2) continue;
    const auto is_its_multiple = [&](const LotChange& change) {
      return size_of(change) % static_cast<std::uint64_t>(number) == 0;
    };
    rates_.note(std::ranges::all_of(changes, is_its_multiple), Topic::is_an_amount, action.verb,
                place);
  }
}

std::optional<std::size_t> Roles::amount_in(std::uint32_t verb) const {
  std::optional<std::size_t> best;
  double best_chance = least_chance_of_an_amount;
  for (std::size_t place = 0; place < verbs_[verb].args.size(); ++place) {
    const Argument& argument = verbs_[verb].args[place];
    const double chance =
        rates_.of(Topic::is_an_amount, verb, place).estimate(seeming_of_an_amount(argument));
    if (is_a_number(argument) && chance > best_chance)
      std::tie(best, best_chance) = std::pair(place, chance);
  }
  return best;
}

std::optional<std::size_t> Roles::player_in(std::uint32_t verb) const {
  const auto [first, last] = std::ranges::minmax(cast_.players);
  for (std::size_t place = 0; place < verbs_[verb].args.size(); ++place) {
    const Argument& argument = verbs_[verb].args[place];
    if (is_a_number(argument) && argument.min == first && argument.max <= last &&
        place != amount_in(verb))
      return place;
  }
  return std::nullopt;
}

std::vector<std::size_t> Roles::slots_in(std::uint32_t verb) const {
  std::vector<std::size_t> places;
  for (std::size_t place = 0; place < verbs_[verb].args.size(); ++place) {
    const Argument& argument = verbs_[verb].args[place];
    if (!argument.is_text() && count_of_few(argument) > 0 && place != amount_in(verb))
      places.push_back(place);
  }
  return places;
}

bool Roles::may_name_a_player(const Argument& argument) const {
  return !argument.is_text() && argument.field != "id" &&
         argument.max <= most_absent_players + std::ranges::max(cast_.players);
}

std::optional<std::uint32_t> Roles::player_named_by(const Action& action) const {
  const std::optional<std::size_t> place = player_in(action.verb);
  const std::int64_t number = place ? action.numbers.at(*place) : action.player;
  if (number == action.player || !contains(cast_.players, number)) return std::nullopt;
  return static_cast<std::uint32_t>(number);
}

Action Roles::with_amount(Action action, std::int64_t amount) const {
  if (const std::optional<std::size_t> place = amount_in(action.verb)) {
    const Argument& argument = verbs_[action.verb].args[*place];
    action.numbers.at(*place) = std::max(std::min(amount, argument.max), argument.min);
  }
  return action;
}

Action Roles::modest(Action action) const {
  for (std::size_t place = 0; place < verbs_[action.verb].args.size(); ++place) {
    const Argument& argument = verbs_[action.verb].args[place];
    if (argument.kind != ArgumentKind::json || action.text(place).empty()) continue;
    Value payload = parse_json(action.text(place), argument.name);
    each_member(payload, [](Member& member) {
      member.value = member.value.integer() > 1 ? Value(1) : member.value;
    });
    action.set_text(place, to_json(payload));
  }
  return with_amount(std::move(action), 1);
}

std::vector<Action> Roles::in_halving_amounts(const Action& action) const {
  const std::optional<std::size_t> place = amount_in(action.verb);
  if (!place) return {};
  std::vector<Action> parts;
  for (std::int64_t amount = std::min(verbs_[action.verb].args[*place].max, largest_part);
       amount > 1; amount -= amount / 2)
    parts.push_back(with_amount(action, amount));
  parts.push_back(with_amount(action, 1));
  return parts;
}

}  // namespace cairn::explore
