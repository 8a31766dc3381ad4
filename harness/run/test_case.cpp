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

// [tick, player, verb], and then [place, number, origin, text] for each argument that is there.
void append_line(std::string& lines, const TimedAction& timed) {
  const Action& action = timed.action;
  lines += fmt::format(FMT_COMPILE("[{},{},{}"), timed.tick, action.player, action.verb);
  for (std::size_t place = 0; place < Action::most_arguments; ++place) {
    const std::string_view text = action.text(place);
    if (action.numbers[place] == 0 && text.empty()) continue;
    lines += fmt::format(FMT_COMPILE(",[{},{},{},{}]"), place, action.numbers[place],
                         static_cast<std::int64_t>(timed.origins[place]),
                         text.empty() ? "0" : to_json(text));
  }
  lines += "]\n";
}

std::vector<TimedAction> parse_actions(std::string_view lines, Tick before) {
  std::vector<TimedAction> actions;
  for (const std::string_view line : split(lines, '\n')) {
    if (line.empty()) continue;
    const Value parsed = parse_json(line, "a worker's actions");
    const List& parts = parsed.list();
    if (parts.at(0).integer() >= before) break;
    const auto small = [&](std::size_t part) {
      return static_cast<std::uint32_t>(parts.at(part).integer());
    };
    TimedAction& timed =
        actions.emplace_back(TimedAction{parts.at(0).integer(), {small(1), small(2)}});
    for (const Value& part : std::span(parts).subspan(3)) {
      const List& argument = part.list();
      const auto place = static_cast<std::size_t>(argument.at(0).integer());
      timed.action.numbers.at(place) = argument.at(1).integer();
      timed.origins.at(place) = static_cast<Origin>(argument.at(2).integer());
      timed.action.set_text(place, argument.at(3).text());
    }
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
