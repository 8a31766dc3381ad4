#include "harness/replay/log_diff.hpp"

#include "harness/replay/describe.hpp"
#include "harness/replay/pack_changes.hpp"
#include "sim/core/difference.hpp"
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
  Report found{""};
  found.add("differs", to_text(differences(essence(first), essence(second))));
  found.add("pack", pack_changes(first.pack, second.pack));
  return found.lines.empty() ? std::nullopt : std::optional(FirstDifference{{}, found.lines});
}

class TickDiff {
 public:
  TickDiff(const Header& first, const Header& second, LogDiff& diff)
      : first_(first.info), second_(second.info), diff_(diff) {
    if (first_.state_schema != second_.state_schema || first_.hash_scheme != second_.hash_scheme) {
      diff.state_skipped = "the logs do not hash it alike";
    }
  }

  void compare(const TickRecord& first, const TickRecord& second) {
    if (!diff_.actions) compare_actions(first, second);
    if (!first.answered || !second.answered) return;
    if (!diff_.loot) compare_loot(first, second);
    if (diff_.state_skipped.empty()) compare_state(first, second);
  }

 private:
  void compare_actions(const TickRecord& first, const TickRecord& second) {
    for (std::size_t i = 0; i < std::max(first.actions.size(), second.actions.size()); ++i) {
      const bool both = i < first.actions.size() && i < second.actions.size();
      if (both && action_to_value(first.actions[i], first_.verbs) ==
                      action_to_value(second.actions[i], second_.verbs))
        continue;
      const auto words = [&](const TickRecord& tick, const GameInfo& info) {
        return i < tick.actions.size() ? describe(tick.actions[i], info.verbs) : "no such action";
      };
      diff_.actions = {first.tick,
                       {{"first", words(first, first_)}, {"second", words(second, second_)}}};
      return;
    }
  }

  void compare_loot(const TickRecord& first, const TickRecord& second) {
    const auto change = find_loot_change(first.loot, second.loot, first_);
    if (!change) return;
    Report found{""};
    found.add(*change, "first", "second");
    diff_.loot = {first.tick, found.lines};
  }

  void compare_state(const TickRecord& first, const TickRecord& second) {
    if (!diff_.state && (!first.check || !second.check))
      diff_.state_skipped = "a log holds no hashes";
    const bool differs = (first.check && second.check && first.check != second.check) ||
                         (first.hash && second.hash && first.hash != second.hash);
    if (differs && !diff_.state) diff_.state = {first.tick, {}};
    if (first.keyframe.empty() || second.keyframe.empty() || first.keyframe == second.keyframe)
      return;
    if (diff_.state ? !diff_.state->lines.empty() : !first_.opaque.empty()) return;
    Report found{""};
    found.add("keyframe", fmt::format("tick {}, first != second", first.tick));
    found.add("differs", state_differences(parse_json(first.keyframe, "keyframe"),
                                           parse_json(second.keyframe, "keyframe"), first_));
    if (found.lines.size() > 1)
      diff_.state = {diff_.state ? diff_.state->tick : first.tick, found.lines};
  }

  const GameInfo& first_;
  const GameInfo& second_;
  LogDiff& diff_;
};

}  // namespace

LogDiff diff_logs(LogReader& first, LogReader& second) {
  LogDiff diff;
  diff.header = diff_headers(first.header(), second.header());
  TickDiff ticks(first.header(), second.header(), diff);
  for (;;) {
    const TickRecord* in_first = first.next();
    const TickRecord* in_second = second.next();
    if (in_first == nullptr && in_second == nullptr) break;
    if (in_first != nullptr && in_second != nullptr) ticks.compare(*in_first, *in_second);
  }
  const LogReader& shorter = first.ticks_read() < second.ticks_read() ? first : second;
  if (!diff.actions && first.ticks_read() != second.ticks_read() && shorter.ending().sound()) {
    diff.actions = {shorter.ticks_read(),
                    {{"first", counted(first.ticks_read(), "tick")},
                     {"second", counted(second.ticks_read(), "tick")}}};
  }
  diff.same = !diff.header && !diff.actions && !diff.loot && !diff.state;
  return diff;
}

}  // namespace cairn
