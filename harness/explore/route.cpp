#include "harness/explore/route.hpp"

namespace cairn {

namespace {

constexpr Tick long_wait = 16;
constexpr std::size_t kept_actions = 2;

}  // namespace

Route Route::of(const Trail& trail, Tick ticks) {
  return Route{
      {parse_actions(trail.actions, ticks), ticks}, trail.passed, trail.barren, trail.detours}
      .until(ticks);
}

Trail Route::to_trail(const Trailhead& head) const {
  Trail trail{head, "", passed, barren, detours};
  for (const TimedAction& timed : script.actions) append_line(trail.actions, timed);

  return trail;
}

Route Route::until(Tick ticks) && {
  Route shorter = std::move(*this);
  shorter.script.ticks = ticks;
  std::erase_if(shorter.script.actions,
                [&](const TimedAction& timed) { return timed.tick >= ticks; });
  std::erase_if(shorter.passed, [&](const Passed& each) { return each.ticks > ticks; });
  std::erase_if(shorter.barren, [&](Tick tick) { return tick >= ticks; });
  std::erase_if(shorter.detours, [&](const Span& detour) { return detour.end > ticks; });
  return shorter;
}

Route Route::hurried() const {
  // Only those between the last long wait and the last action.
  Tick end = script.actions.empty() ? 0 : script.actions.back().tick;
  const auto barren_in = [&](Tick first, Tick last) {
    return std::ranges::lower_bound(barren, last) - std::ranges::lower_bound(barren, first);
  };
  if (script.ticks - end - barren_in(end, script.ticks) > long_wait) end = 0;
  Tick begin = 0;
  for (Tick last = 0; const TimedAction& timed : script.actions) {
    if (timed.tick - last - barren_in(last, timed.tick) > long_wait) begin = timed.tick;
    last = timed.tick;
  }
  // The last few actions may be what was new.
  const Tick last_few = script.actions.size() > kept_actions
                            ? script.actions[script.actions.size() - kept_actions].tick
                            : 0;
  std::vector<Tick> gone;
  std::ranges::copy_if(barren, std::back_inserter(gone),
                       [&](Tick tick) { return tick >= begin && tick < end; });
  for (const Span& detour : detours) {
    for (Tick tick = detour.begin;
         detour.begin >= begin && detour.end <= std::min(end, last_few) && tick < detour.end;
         ++tick)
      gone.push_back(tick);
  }
  std::ranges::sort(gone);
  gone.erase(std::unique(gone.begin(), gone.end()), gone.end());
  const auto hurry = [&](Tick& tick) {
    tick -= std::ranges::lower_bound(gone, tick) - gone.begin();
  };
  Route faster{script, passed};
  std::erase_if(faster.script.actions, [&](const TimedAction& timed) {
    return std::ranges::binary_search(gone, timed.tick);
  });
  hurry(faster.script.ticks);
  for (TimedAction& timed : faster.script.actions) hurry(timed.tick);
  for (Passed& each : faster.passed) hurry(each.ticks);
  return faster;
}

Script with_a_follower(const Script& script, std::uint32_t leader, std::uint32_t follower,
                       const std::function<bool(const TimedAction&)>& follows) {
  Script doubled{{}, script.ticks};
  for (const TimedAction& timed : script.actions) {
    doubled.actions.push_back(timed);
    if (timed.action.player == leader && follows(timed))
      doubled.actions.emplace_back(timed).action.player = follower;
  }
  return doubled;
}

}  // namespace cairn
