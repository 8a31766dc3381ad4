#include "harness/report/describe.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "harness/kit/items.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_value_bytes = 80;
constexpr std::size_t most_argument_bytes = 4'000;
constexpr std::size_t most_items_named = 4;

std::string key_and_value(const Member& member) {
  return fmt::format(" {}={}", member.key, abridge(to_text(member.value), most_value_bytes));
}

std::string describe_items(const List& items) {
  std::vector<std::string> parts;
  for (const Value& item : items) {
    if (parts.size() < most_items_named) parts.push_back(describe_item(item));
  }
  if (parts.size() < items.size())
    parts.push_back(fmt::format("and {} more", items.size() - parts.size()));
  return fmt::format(" [{}]", join(parts, ", "));
}

std::string describe_fault(FaultVerb verb, const Action& action) {
  const std::int64_t number = action.numbers[0];
  const bool after = action.numbers[1] != 0;
  const std::string call =
      action.text(2).empty() ? fmt::format("call {}", number) : std::string(action.text(2));
  if (verb == FaultVerb::restart) return "restart";
  if (verb == FaultVerb::hold) return fmt::format("held {} {}", after ? "after" : "before", call);
  if (verb == FaultVerb::fail)
    return fmt::format("{} fails {}", call,
                       after ? "after it has taken effect" : "before it takes effect");
  return number == 0 ? "the held action goes on"
                     : fmt::format("held action {} goes on", number + 1);
}

// A fault is told with what it is about.
std::vector<std::string> describe_each(std::span<const TimedAction> actions, const GameInfo& info) {
  std::vector<std::string> texts;
  std::vector<std::string> held;
  const TimedAction* struck = nullptr;
  for (const TimedAction& timed : actions) {
    std::string& text = texts.emplace_back(describe(timed.action, info.verbs));
    const std::optional<FaultVerb> fault = fault_verb_of(timed.action, info.verbs);
    const auto which = static_cast<std::size_t>(timed.action.numbers[0]);
    if (!fault) {
      struck = &timed;
    } else if (fault == FaultVerb::restart) {
      held.clear();
    } else if (fault == FaultVerb::release) {
      if (which >= held.size()) continue;
      text = fmt::format("{} goes on", held[which]);
      held.erase(held.begin() + timed.action.numbers[0]);
    } else if (struck == nullptr || struck->tick != timed.tick) {
      text.insert(0, "at the end of the tick, ");
    } else if (fault == FaultVerb::hold) {
      held.push_back(fmt::format("player {}'s {}", struck->action.player,
                                 info.verbs[struck->action.verb].name));
    }
  }
  return texts;
}

std::string subtraction_walk(const Draw& draw) {
  std::string walk;
  std::int64_t rest = draw.drawn;
  for (const DrawRow& row : draw.rows) {
    if (!row.left_out.empty()) continue;
    if (rest < row.weight) return walk + fmt::format("{} < {}", rest, row.weight);
    walk += fmt::format("{} ≥ {} → ", rest, row.weight);
    rest -= row.weight;
  }
  return walk;
}

std::string describe_draw(const Draw& draw) {
  if (draw.bound == 0) return fmt::format("{}: nothing to choose from, so no draw", draw.what);
  const std::string walk = draw.rows.empty() ? "" : "; " + subtraction_walk(draw);
  return fmt::format("{}: drew {} below {}{}: {}", draw.what, draw.drawn, draw.bound, walk,
                     draw.result);
}

}  // namespace

std::string describe(const Action& action, const std::vector<Verb>& verbs) {
  if (const std::optional<FaultVerb> fault = fault_verb_of(action, verbs))
    return describe_fault(*fault, action);
  const Verb& verb = verbs.at(action.verb);
  const Value fields = action_to_value(action, verbs);
  std::string text = fmt::format("player {} {}", action.player, verb.name);
  for (const Argument& argument : verb.args) {
    const Value& value = fields[argument.name];
    const bool needs_quotes =
        argument.kind == ArgumentKind::name &&
        (trim(value.text()).empty() || value.text().find(' ') != std::string::npos);
    text += fmt::format(
        " {}={}", argument.name,
        abridge(needs_quotes ? to_json(value.text()) : to_text(value), most_argument_bytes));
  }
  return text;
}

std::vector<std::string> describe(const Script& script, const GameInfo& info) {
  std::vector<std::string> lines = describe_each(script.actions, info);
  for (std::size_t i = 0; i < lines.size(); ++i)
    lines[i].insert(0, fmt::format("tick {}: ", script.actions[i].tick));
  return lines;
}

std::string describe(const Event& event) {
  std::string items;
  std::string others;
  for (const Member& member : event.fields.members()) {
    if (member.key == "item" && member.value.get<Object>() != nullptr) {
      items += ' ' + describe_item(member.value);
    } else if (member.key == "items") {
      items += describe_items(member.value.list());
    } else if (member.value != Value(List{})) {
      others += key_and_value(member);
    }
  }
  return event.kind + items + others;
}

std::vector<std::string> describe(const Draws& draws) {
  std::vector<std::string> lines;
  for (const Draw& draw : draws) {
    const std::string indent(2 * static_cast<std::size_t>(std::clamp(draw.depth, 0, 40)), ' ');
    lines.push_back(indent + describe_draw(draw));
    std::map<std::string, std::vector<std::string>> left_out;
    for (const DrawRow& row : draw.rows) {
      if (!row.left_out.empty()) left_out[row.left_out].push_back(row.name);
    }
    for (const auto& [why, rows] : left_out)
      lines.push_back(fmt::format("{}  left out ({}): {}", indent, why, join(rows, ", ")));
  }
  return lines;
}

void add_lines(Lines& lines, std::span<const TimedAction> actions, const GameInfo& info) {
  if (actions.size() > most_actions_shown)
    lines.push_back(
        {"first", counted(std::ssize(actions) - std::int64_t{most_actions_shown}, "action")});
  actions = actions.last(std::min(actions.size(), most_actions_shown));
  std::vector<std::string> texts = describe_each(actions, info);
  for (std::size_t i = 0; i < actions.size(); ++i)
    lines.push_back({fmt::format("tick {}", actions[i].tick), std::move(texts[i])});
}

void add_lines(Lines& lines, const Violation& violation, const std::string& opening) {
  add_paragraph(lines, "broken", "", opening + violation.detail);
  add_notes(lines, violation);
}

void add_notes(Lines& lines, const Violation& violation) {
  for (const auto& [label, note] : violation.notes.members()) {
    for (const Value& text :
         note.get<List>() != nullptr ? std::span(note.list()) : std::span(&note, 1))
      lines.push_back({label, to_text(text)});
  }
}

std::string describe_tick(Tick tick, const GameInfo& info) {
  if (info.tick_ns == 0) return fmt::format("tick {}", tick);
  const auto tenths = static_cast<std::int64_t>(static_cast<double>(tick) *
                                                static_cast<double>(info.tick_ns) / 1e8);
  return fmt::format("tick {} ({}:{:02}.{})", tick, tenths / 600, tenths / 10 % 60, tenths % 10);
}

std::string describe_origin(std::string_view game, Seed seed, std::string_view pack,
                            const Value& setup) {
  std::string text = fmt::format("{}, seed {}, pack {}", game, seed, pack);
  for (const Member& member : setup.members()) text += ',' + key_and_value(member);
  return text;
}

}  // namespace cairn
