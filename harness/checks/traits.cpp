#include "harness/checks/traits.hpp"

#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::int64_t most_modes = 7;  // A number with more values is an amount or a slot.
constexpr std::size_t most_other_names = 6;
constexpr std::int64_t large = 65'536;

// An argument, or a member of a payload.
struct Field {
  const Argument* argument;
  Member* member;

  // Those that are declared, or that the example payloads have.
  List names() const {
    List all;
    for (const std::string& choice : argument->choices) {
      const Value name = argument->kind == ArgumentKind::json
                             ? parse_json(choice, argument->name)[member->key]
                             : Value(choice);
      if (!name.text().empty() && !contains(all, name)) all.push_back(name);
    }
    return all;
  }
  bool is_like(const Field& other) const {
    return argument->kind == other.argument->kind && member->value == other.member->value;
  }
};

std::vector<Field> fields_in(Value& action, const Verb& verb) {
  std::vector<Field> fields;
  for (Member& member : *action.get<Object>()) {
    const Argument* argument = find_by(verb.args, &Argument::name, member.key);
    if (argument == nullptr || argument->kind == ArgumentKind::real) continue;
    if (auto* payload = member.value.get<Object>()) {
      for (Member& inner : *payload) fields.push_back({argument, &inner});
    } else if (argument->kind != ArgumentKind::json) {
      fields.push_back({argument, &member});
    }
  }
  return fields;
}

bool is_a_kind(const std::string& name, const Stock* stock) {
  const auto is_it = [&](const Lot& lot) { return lot.goods.kind == name; };
  return stock != nullptr && (std::ranges::any_of(stock->changes(), is_it, &LotChange::lot) ||
                              (stock->unsound() && stock->unsound()->goods.front().kind == name) ||
                              std::ranges::any_of(stock->holders(), [&](const auto& each) {
                                return std::ranges::any_of(each.second, is_it);
                              }));
}

// Values that several arguments take are slots, players or directions, and no modes.
bool has_values_of_its_own(const Argument& argument, const GameInfo& info) {
  std::ptrdiff_t alike = 0;
  for (const Verb& verb : info.verbs) {
    alike += std::ranges::count_if(verb.args, [&](const Argument& other) {
      return std::tie(other.kind, other.min, other.max, other.choices) ==
             std::tie(argument.kind, argument.min, argument.max, argument.choices);
    });
  }
  return alike == 1;
}

bool is_a_mode(const Argument& argument, const GameInfo& info) {
  return argument.kind == ArgumentKind::integer && argument.min < argument.max &&
         argument.max - most_modes < argument.min && has_values_of_its_own(argument, info);
}

void add_traits(const Field& field, std::uint32_t player, const GameInfo& info, const Stock* stock,
                std::vector<std::string>& traits) {
  const auto& [name, value] = *field.member;
  const Argument& argument = *field.argument;
  if (contains(field.names(), value) && has_values_of_its_own(argument, info) &&
      !is_a_kind(value.text(), stock))
    traits.push_back(name + '=' + value.text());
  const auto number = value.whole();
  if (!number || (argument.kind == ArgumentKind::id && *number != 0)) return;

  if (*number < 0) traits.push_back(name + "<0");
  if (*number >= large) traits.push_back(fmt::format("{}>={}", name, large));
  if (*number == 0 || (*number > 0 && *number <= argument.max && is_a_mode(argument, info)))
    traits.push_back(fmt::format("{}={}", name, *number));
  if (*number == player) traits.push_back(name + "==player");
}

}  // namespace

Deed deed_of(const Action& action, const GameInfo& info, const Stock* stock) {
  Deed deed{info.verbs[action.verb].name};
  if (action.verb >= own_verbs(info)) return deed;
  Value told = action_to_value(action, info.verbs);
  const std::vector<Field> fields = fields_in(told, info.verbs[action.verb]);
  for (auto field = fields.begin(); field != fields.end(); ++field) {
    add_traits(*field, action.player, info, stock, deed.traits);
    for (const Field& earlier : std::span(fields.begin(), field)) {
      if (earlier.is_like(*field))
        deed.traits.push_back(earlier.member->key + "==" + field->member->key);
    }
  }
  std::ranges::sort(deed.traits);
  return deed;
}

bool is_a_relation(std::string_view trait) { return trait.find("==") != std::string_view::npos; }

std::vector<Action> neighbours_of(const Action& action, const GameInfo& info) {
  Value told = action_to_value(action, info.verbs);
  const std::vector<Field> fields = fields_in(told, info.verbs[action.verb]);
  std::vector<Action> neighbours;
  const auto add = [&] {
    const Action neighbour = read_action(Node(told, "an action"), info.verbs);
    if (neighbour != action && !contains(neighbours, neighbour)) neighbours.push_back(neighbour);
  };
  for (const Field& field : fields) {
    const Value own = field.member->value;
    std::vector<Field> alike;
    std::ranges::copy_if(fields, std::back_inserter(alike),
                         [&](const Field& other) { return field.is_like(other); });
    List others =
        own.whole() ? List{0, 1, 2, 3, std::min(own.integer(), large) + 1} : field.names();
    others.resize(std::min(others.size(), most_other_names));
    for (const Value& other : others) {
      field.member->value = other;
      add();
      for (const Field& each : alike) each.member->value = other;
      add();
      for (const Field& each : alike) each.member->value = own;
    }
  }
  return neighbours;
}

}  // namespace cairn
