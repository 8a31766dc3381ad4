#include "harness/run/where.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

std::pair<std::string, std::string> split_assignment(std::string_view text, std::string_view flag) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string_view::npos)
    fail("{} {}: expected KEY=VALUE", flag, quote(text));
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

// The key may be a path, such as `base.damage`. In a list, any element may match.
bool has(const Value& value, std::string_view key, const std::string& wanted) {
  if (value.get<List>() != nullptr) {
    return std::any_of(value.list().begin(), value.list().end(),
                       [&](const Value& each) { return has(each, key, wanted); });
  }
  if (key.empty())
    return value.whole() ? std::to_string(value.integer()) == wanted : to_text(value) == wanted;
  const std::size_t dot = std::min(key.find('.'), key.size());
  const Value* member = value.find(key.substr(0, dot));
  return member != nullptr && has(*member, key.substr(std::min(dot + 1, key.size())), wanted);
}

}  // namespace

Where::Where(const std::vector<std::string>& conditions) {
  for (const std::string& condition : conditions)
    wanted_.push_back(split_assignment(condition, "--where"));
}

std::optional<std::string> Where::event_kind() const {
  for (const auto& [key, wanted] : wanted_) {
    if (key == "event") return wanted;
  }
  return std::nullopt;
}

bool Where::matches(Tick tick, const Event& event) const {
  const List& items = event.fields["items"].list();
  return met_by(tick, event, event.fields["item"]) ||
         std::any_of(items.begin(), items.end(),
                     [&](const Value& item) { return met_by(tick, event, item); });
}

bool Where::met_by(Tick tick, const Event& event, const Value& item) const {
  return std::all_of(wanted_.begin(), wanted_.end(), [&](const auto& condition) {
    const auto& [key, wanted] = condition;
    if (key == "event") return event.kind == wanted;
    if (key == "tick") return std::to_string(tick) == wanted;
    return has(event.fields, key, wanted) || has(item, key, wanted) ||
           has(item["affixes"], key, wanted);
  });
}

Value parse_setup(const std::vector<std::string>& assignments) {
  Value setup = Object{};
  for (const std::string& assignment : assignments) {
    if (!is_utf8(assignment)) fail("--set: the value is not UTF-8 text");
    const auto [key, text] = split_assignment(assignment, "--set");
    Problems not_json;
    setup.set(key, parse_json(text, "", not_json).value_or(text));
  }
  return setup;
}

}  // namespace cairn
