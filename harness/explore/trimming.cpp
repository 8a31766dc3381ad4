#include "harness/explore/trimming.hpp"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

constexpr std::size_t most_tried_one_by_one = 12;

// A tick goes with its last action.
Script without_actions(const Script& script, const std::function<bool(std::size_t)>& goes) {
  Script fewer{{}, script.ticks};
  bool tick_stays = false;
  for (std::size_t i = 0; i < script.actions.size(); ++i) {
    const Tick tick = script.actions[i].tick;
    if (!goes(i)) {
      fewer.actions.push_back(script.actions[i]);
      fewer.actions.back().tick -= script.ticks - fewer.ticks;
      tick_stays = true;
    }
    const bool is_last = i + 1 == script.actions.size() || script.actions[i + 1].tick != tick;
    if (is_last && !std::exchange(tick_stays, false)) --fewer.ticks;
  }
  return fewer;
}

}  // namespace

void trim_script(Script script, const std::function<bool(const Script&)>& still_serves) {
  const auto try_script = [&](Script shorter) {
    const bool serves = shorter.actions.size() < script.actions.size() && still_serves(shorter);
    if (serves) script = std::move(shorter);
    return serves;
  };
  for (std::size_t kept = 2; kept <= 16 && 2 * kept <= script.actions.size(); kept *= 2) {
    if (try_script(
            script.without_time(0, script.actions[script.actions.size() - kept].tick, false)))
      break;
  }
  std::set<std::uint32_t> verbs;
  for (const TimedAction& timed : script.actions) verbs.insert(timed.action.verb);
  for (const std::uint32_t verb : verbs) {
    try_script(without_actions(script, [&](std::size_t i) {
      return script.actions[i].action.verb == verb && i + 1 < script.actions.size();
    }));
  }
  for (std::size_t gone = script.actions.size();
       script.actions.size() <= most_tried_one_by_one && gone-- > 1;)
    try_script(without_actions(script, [&](std::size_t i) { return i + 1 == gone; }));
}

}  // namespace cairn
