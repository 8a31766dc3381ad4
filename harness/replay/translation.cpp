#include "harness/replay/translation.hpp"

#include <algorithm>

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

Translation::Translation(const std::vector<Verb>& recorded, const std::vector<Verb>& current)
    : recorded_(recorded),
      current_(current),
      same_(recorded.size() <= current.size() &&
            std::equal(recorded.begin(), recorded.end(), current.begin(), same_form)) {}

std::span<const Action> Translation::apply(std::span<const Action> actions) {
  if (same_) return actions;
  translated_.clear();
  for (const Action& action : actions) {
    Object fields = action_to_value(action, recorded_).members();
    std::erase_if(fields, [](const Member& member) {
      return member.key != "player" && member.value == Value(0);
    });
    const Value given = std::move(fields);
    translated_.push_back(
        read_action(Node(given, "an action that today's game does not know"), current_));
  }
  return translated_;
}

}  // namespace cairn
