#include "harness/run/test_case.hpp"

#include <fmt/compile.h>
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

Action TimedAction::in_run_with(const Origins& known) const {
  Action today = action;
  for (std::size_t place = 0; place < origins.size(); ++place) {
    if (const auto id = origins[place] != 0 ? known.id_from(origins[place]) : std::nullopt)
      known.set_id(today, place, *id);
  }
  return today;
}

TimedAction TimedAction::traced(Tick tick, Action action, const GameInfo& info,
                                const Origins& known) {
  TimedAction timed{tick, std::move(action)};
  const std::vector<Argument>& arguments = info.verbs.at(timed.action.verb).args;
  for (std::size_t place = 0; place < arguments.size(); ++place) {
    if (arguments[place].kind != ArgumentKind::id) continue;
    const std::int64_t number = Origins::number_of(timed.action, place);
    timed.origins.at(place) = known.origin_of(arguments[place].field, number);
    if (timed.action.text(place).empty()) known.set_id(timed.action, place, number);
  }
  return timed;
}

Script Script::without_time(Tick begin, Tick end, bool keep_actions) const {
  Script shorter;
  for (TimedAction timed : actions) {
    if (!keep_actions && timed.tick >= begin && timed.tick < end) continue;
    timed.tick -= std::clamp(timed.tick, begin, end) - begin;
    shorter.actions.push_back(std::move(timed));
  }
  shorter.ticks = std::max(ticks - (end - begin),
                           shorter.actions.empty() ? 1 : shorter.actions.back().tick + 1);
  return shorter;
}

Script with_roles_swapped(Script script, std::uint32_t one, std::uint32_t other) {
  for (TimedAction& timed : script.actions) {
    std::uint32_t& player = timed.action.player;
    player = player == one ? other : player == other ? one : player;
  }
  return script;
}

// Tick, player and verb; then place, number, origin and text of each argument that is there. Each
// ends in a tab, which no text has as JSON.
void append_line(std::string& lines, const TimedAction& timed) {
  const auto append_numbers = [&](auto first, auto second, auto third) {
    std::array<char, 64> text;
    const char* const end =
        fmt::format_to(text.data(), FMT_COMPILE("{}\t{}\t{}\t"), first, second, third);
    lines.append(text.data(), static_cast<std::size_t>(end - text.data()));
  };
  const Action& action = timed.action;
  append_numbers(timed.tick, action.player, action.verb);
  for (std::size_t place = 0; place < Action::most_arguments; ++place) {
    const std::string_view text = action.text(place);
    if (action.numbers[place] == 0 && text.empty()) continue;
    append_numbers(place, action.numbers[place], timed.origins[place]);
    if (!text.empty()) lines += to_json(text);
    lines += '\t';
  }
  lines += '\n';
}

std::vector<TimedAction> parse_actions(std::string_view lines, Tick before) {
  const auto take_field = [&] {
    const std::string_view field = lines.substr(0, lines.find('\t'));
    lines = lines.substr(field.size() + 1);
    return field;
  };
  const auto take_number = [&]<class Number>(Number& number) {
    number = parse_integer<Number>(take_field()).value();
  };
  std::vector<TimedAction> actions;
  for (TimedAction timed; !lines.empty(); lines.remove_prefix(1)) {
    take_number(timed.tick);
    if (timed.tick >= before) break;
    take_number(timed.action.player);
    take_number(timed.action.verb);
    for (std::size_t place = 0; lines.front() != '\n';) {
      take_number(place);
      take_number(timed.action.numbers.at(place));
      take_number(timed.origins.at(place));
      const std::string_view text = take_field();
      if (text.empty()) continue;
      timed.action.set_text(place, text.find('\\') == std::string_view::npos
                                       ? std::string(text.substr(1, text.size() - 2))
                                       : parse_json(text, "a worker's actions").text());
    }
    actions.push_back(std::exchange(timed, {}));
  }
  return actions;
}

ScriptActor::ScriptActor(const Script& script, Tick begin, const Origins* origins)
    : script_(script),
      tick_(begin),
      next_(std::partition_point(script.actions.begin(), script.actions.end(),
                                 [&](const TimedAction& each) { return each.tick < begin; })),
      origins_(origins) {}

bool ScriptActor::act(Tick /*tick*/, const Run& /*run*/, const Events& /*last*/,
                      std::vector<Action>& actions) {
  for (; next_ != script_.actions.end() && next_->tick == tick_; ++next_)
    actions.push_back(origins_ != nullptr ? next_->in_run_with(*origins_) : next_->action);
  return tick_++ < script_.ticks;
}

}  // namespace cairn
