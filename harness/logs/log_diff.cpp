#include "harness/logs/log_diff.hpp"
#include "harness/compare/pack_changes.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

// Which build and CPU made a log is no difference between runs.
std::optional<FirstDifference> diff_headers(const Header& first, const Header& second) {
  const auto essence = [](const Header& header) {
    return Object{{"game", header.info.game},
                  {"rules", header.info.rules},
                  {"seed", to_value(header.seed)},
                  {"setup", header.setup},
                  {"tick_ns", header.info.tick_ns}};
  };
  Lines lines;
  add_lines(lines, "differs", to_text(differences(essence(first), essence(second))));
  add_lines(lines, "pack", pack_changes(first.pack, second.pack));
  return lines.empty() ? std::nullopt : std::optional(FirstDifference{{}, lines});
}

std::optional<FirstDifference> diff_actions(const TickRecord& first, const GameInfo& first_info,
                                            const TickRecord& second, const GameInfo& second_info) {
  for (std::size_t i = 0; i < std::max(first.actions.size(), second.actions.size()); ++i) {
    const bool both = i < first.actions.size() && i < second.actions.size();
    if (both && action_to_value(first.actions[i], first_info.verbs) ==
                    action_to_value(second.actions[i], second_info.verbs))
      continue;
    const auto words = [&](const TickRecord& tick, const GameInfo& info) {
      return i < tick.actions.size() ? describe(tick.actions[i], info.verbs) : "no such action";
    };
    return FirstDifference{
        first.tick, {{"first", words(first, first_info)}, {"second", words(second, second_info)}}};
  }
  return std::nullopt;
}

void take_results(LogDiff& diff, const Comparison& comparison) {
  if (const auto& change = comparison.loot_change())
    add_lines(diff.loot.emplace(FirstDifference{change->tick, {}}).lines, *change, "first",
              "second");
  if (const auto changes = comparison.rejection_changes(); !changes.empty())
    diff.rejections = {changes[0].tick,
                       {{changes[0].rejected_by == Side::left ? "first" : "second",
                         fmt::format("rejects action {} of the tick", changes[0].place)}}};
  if (comparison.state_change()) diff.state = {comparison.state_change(), {}};
  if (const auto& keyframe = comparison.keyframe_change()) {
    diff.state->lines.push_back(
        {"keyframe", fmt::format("tick {}, first != second", keyframe->tick)});
    add_lines(diff.state->lines, "differs", keyframe->fields);
  }
  record(diff.checks, comparison);
  diff.state_skipped = skipped_by_name(diff.checks)["state"];
}

}  // namespace

LogDiff diff_logs(LogReader& first, LogReader& second) {
  const Header& left = first.header();
  const Header& right = second.header();
  LogDiff diff;
  diff.header = diff_headers(left, right);
  Leniency leniency = leniency_between(left.info, right.info);
  leniency.may_omit_rejections = {left.build.empty(), right.build.empty()};
  leniency.other_check_bytes = has_mixed_checks(left.info) != has_mixed_checks(right.info);
  Comparison comparison(leniency);
  for (;;) {
    const TickRecord* a = first.next();
    const TickRecord* b = second.next();
    if (a == nullptr && b == nullptr) break;
    if (a == nullptr || b == nullptr) continue;
    if (!diff.actions) diff.actions = diff_actions(*a, left.info, *b, right.info);
    if (a->answered && b->answered)
      comparison.compare_ticks(a->tick, outcome_of(*a), outcome_of(*b));
  }
  take_results(diff, comparison);
  const LogReader& shorter = first.ticks_read() < second.ticks_read() ? first : second;
  if (!diff.actions && first.ticks_read() != second.ticks_read() && shorter.ending().sound())
    diff.actions = {shorter.ticks_read(),
                    {{"first", counted(first.ticks_read(), "tick")},
                     {"second", counted(second.ticks_read(), "tick")}}};
  diff.same = !diff.header && !diff.actions && !comparison.first_tick();
  return diff;
}

}  // namespace cairn
