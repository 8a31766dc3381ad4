#include "harness/run/translation.hpp"

#include <algorithm>

#include "sim/core/fields.hpp"

namespace cairn {
namespace {

bool same_form(const Verb& a, const Verb& b) {
  const auto same = [](const Argument& x, const Argument& y) {
    return x.name == y.name && x.kind == y.kind;
  };
  return a.name == b.name &&
         std::equal(a.args.begin(), a.args.end(), b.args.begin(), b.args.end(), same);
}

}  // namespace

Translation::Translation(const std::vector<Verb>& from, const std::vector<Verb>& to)
    : from_(from),
      to_(to),
      is_identity_(from.size() <= to.size() &&
                   std::equal(from.begin(), from.end(), to.begin(), same_form)) {}

Action Translation::operator()(const Action& action) const {
  if (is_identity_) return action;
  Object fields = action_to_value(action, from_).members();
  std::erase_if(fields, [](const Member& member) {
    return member.key != "player" && member.value == Value(0);
  });
  const Value given = std::move(fields);
  return read_action(Node(given, "an action that today's game does not know"), to_);
}

void Translation::apply(std::vector<Action>& actions) const {
  if (!is_identity_) std::transform(actions.begin(), actions.end(), actions.begin(), *this);
}

}  // namespace cairn
