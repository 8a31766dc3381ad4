#include "harness/explore/trimming.hpp"

#include <algorithm>
#include <set>

namespace cairn {
namespace {

constexpr std::size_t most_tried_one_by_one = 16;

// A tick goes with its last action, unless all are kept.
Script without_actions(const Script& script, bool keeps_ticks,
                       const std::function<bool(std::size_t)>& goes) {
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
    if (is_last && !std::exchange(tick_stays, false) && !keeps_ticks) --fewer.ticks;
  }
  return fewer;
}

Script with_gaps_of(Script script, Tick most) {
  Tick last = -1;
  Tick saved = 0;
  const auto hurry = [&](Tick& tick) {
    const Tick gap = tick - std::exchange(last, tick) - 1;
    if (gap > most) saved += gap - most;
    tick -= saved;
  };
  for (TimedAction& timed : script.actions) hurry(timed.tick);
  script.ticks -= saved;
  return script;
}

}  // namespace

void trim_script(Script script, const Script& hurried,
                 const std::function<std::optional<Script>(const Script&)>& play) {
  const auto try_script = [&](const Script& shorter) {
    std::optional<Script> played = shorter.size() < script.size() ? play(shorter) : std::nullopt;
    if (played) script = std::move(*played);
    return played.has_value();
  };
  // Where a cooldown or a timer counts the ticks, actions go without theirs.
  bool counts_ticks = false;
  const auto close_gaps = [&] {
    const Script busy = with_gaps_of(script, 0);
    if (busy.ticks == script.ticks || try_script(busy)) return;
    counts_ticks = true;
    try_script(with_gaps_of(script, 3));
  };
  const auto try_without = [&](const std::function<bool(const TimedAction&)>& goes) {
    const auto fewer = [&](bool keeps_ticks) {
      return without_actions(script, keeps_ticks, [&](std::size_t i) {
        return i + 1 < script.actions.size() && goes(script.actions[i]);
      });
    };
    // So many may only have filled the time.
    if (!try_script(fewer(counts_ticks)) && !counts_ticks &&
        std::ranges::count_if(script.actions, goes) > 4)
      counts_ticks = try_script(fewer(true));
  };

  for (std::size_t kept = 1; kept <= 16 && 2 * kept <= script.actions.size(); kept *= 2) {
    if (try_script(
            script.without_time(0, script.actions[script.actions.size() - kept].tick, false)))
      break;
  }
  if (hurried.size() < script.size()) try_script(hurried);
  close_gaps();
  std::map<std::uint32_t, int> verbs;
  std::set<std::uint32_t> players;
  for (const TimedAction& timed : script.actions) {
    ++verbs[timed.action.verb];
    players.insert(timed.action.player);
  }
  for (const std::uint32_t player : players) {
    if (!script.actions.empty() && player != script.actions.back().action.player)
      try_without([&](const TimedAction& timed) { return timed.action.player == player; });
  }
  while (!verbs.empty()) {
    const std::uint32_t commonest =
        verbs
            .extract(
                std::ranges::max_element(verbs, {}, [](const auto& each) { return each.second; }))
            .key();
    try_without([&](const TimedAction& timed) { return timed.action.verb == commonest; });
  }
  for (std::size_t gone = script.actions.size();
       script.actions.size() <= most_tried_one_by_one && gone-- > 1;)
    try_without(
        [&](const TimedAction& timed) { return &timed == script.actions.data() + gone - 1; });
  if (!counts_ticks || script.actions.empty()) return;
  try_script(script.without_time(0, script.actions.front().tick, false));
  close_gaps();
}

}  // namespace cairn
