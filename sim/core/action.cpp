#include "sim/core/action.hpp"

#include <bit>

#include "sim/core/json.hpp"

namespace cairn {
namespace {

void read_argument(Action& action, std::size_t place, ArgumentKind kind, const Node& node) {
  switch (kind) {
    case ArgumentKind::id:
      if (node.value().get<std::string>() != nullptr) return action.set_text(place, node.text());
      [[fallthrough]];
    case ArgumentKind::integer:
      action.numbers.at(place) = node.integer();
      break;
    case ArgumentKind::real:
      action.numbers.at(place) = std::bit_cast<std::int64_t>(node.real());
      break;
    case ArgumentKind::name:
      action.set_text(place, node.text());
      break;
    case ArgumentKind::json:
      action.set_text(place, to_json(node.value()));
      break;
  }
}

Value argument_value(const Action& action, std::size_t place, const Argument& argument) {
  if (argument.kind == ArgumentKind::real) return action.real(place);
  if (argument.kind == ArgumentKind::name) return action.text(place);
  if (argument.kind == ArgumentKind::json) return parse_json(action.text(place), argument.name);
  return action.text(place).empty() ? Value(action.numbers.at(place)) : action.text(place);
}

}  // namespace

double Action::real(std::size_t place) const { return std::bit_cast<double>(numbers.at(place)); }

std::string_view Action::text(std::size_t place) const {
  return place < texts.size() ? texts[place] : std::string_view();
}

void Action::set_text(std::size_t place, std::string text) {
  if (texts.size() <= place) texts.resize(place + 1);
  texts[place] = std::move(text);
  while (!texts.empty() && texts.back().empty()) texts.pop_back();  // So equal actions are ==.
}

Value action_to_value(const Action& action, const std::vector<Verb>& verbs) {
  const Verb& verb = verbs.at(action.verb);
  Object object;
  object.reserve(2 + verb.args.size());
  object.push_back({"player", action.player});
  object.push_back({"do", verb.name});
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Argument& argument = verb.args[place];
    if (argument.is_text() && action.text(place).empty()) continue;
    object.push_back({argument.name, argument_value(action, place, argument)});
  }
  return object;
}

Action read_action(const Node& node, const std::vector<Verb>& verbs) {
  Action action;
  read_into(action.player, node["player"]);
  action.verb = static_cast<std::uint32_t>(node["do"].one_of("verb", names_in(verbs, &Verb::name)));
  const Verb& verb = verbs.at(action.verb);
  std::vector<std::string_view> keys = names_in(verb.args, &Argument::name);
  keys.insert(keys.end(), {"tick", "player", "do", "rejected"});
  // Go writes every field of a struct, those of other verbs too.
  for (const auto& [key, value] : node.value().members()) {
    const bool is_zero =
        value.is_null() || value == Value(0) || value == Value("") || value == Value(false);
    if (is_zero) keys.emplace_back(key);
  }
  node.refuse_keys_but(keys);
  for (std::size_t place = 0; place < verb.args.size(); ++place) {
    const Node given = node[verb.args[place].name];
    if (given.present()) read_argument(action, place, verb.args[place].kind, given);
  }
  return action;
}

}  // namespace cairn
