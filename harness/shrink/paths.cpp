// Shorter ways to the same places, for a game in which players travel.
#include "harness/shrink/reduce.hpp"
#include "harness/shrink/shrinker.hpp"
#include "recorder/heartbeat.hpp"

namespace cairn {

namespace {

constexpr Tick least_detour_ticks = 24;

}  // namespace

// Takes the actions that some other way of playing comes to, if they are fewer.
bool Shrinker::try_way(std::function<void(TestRun&)> play) {
  return !best_.actions.empty() &&
         try_play(std::move(play), {best_.actions.size() - 1, Session::no_limit});
}

// Where each step depends on all before it, no action can simply go. A PathShrinker can instead
// bring the players to the same places by a shorter way.
void Shrinker::remove_detours(const PathShrinker& paths) {
  remove_chunks([&] { return best_.ticks; }, least_detour_ticks, stopped_,
                [&](Tick begin, Tick end) {
                  const auto within = [&](const TimedAction& timed) {
                    return timed.tick >= begin && timed.tick < end;
                  };
                  if (std::count_if(best_.actions.begin(), best_.actions.end(), within) < 4) return;
                  try_way([&](TestRun& run) {
                    const Tick rejoin = std::min(end, best_.ticks - 1);
                    TestRun original(game_, found_.test.start, goal_, /*aside=*/true);
                    original.follow(best_, 0, rejoin);
                    run.follow(best_, 0, begin);
                    in_game(run.ticks(), [&] { paths.catch_up(run, original.run()); });
                    run.follow(best_, rejoin, with_spare(best_.ticks));
                  });
                });
}

// Does only some of what is not travel, each after walking straight to its place; `alone`, by one
// player.
void Shrinker::retrace(const PathShrinker& paths, bool alone) {
  const Script model = best_;
  std::vector<TimedAction> errands = model.actions;
  std::erase_if(errands, [&](const TimedAction& timed) { return paths.is_travel(timed.action); });
  const auto doing = [&](const std::vector<TimedAction>& some) {
    return [&, some](TestRun& run) {
      TestRun original(game_, found_.test.start, goal_, /*aside=*/true);
      for (const TimedAction& timed : some) {
        original.follow(model, original.ticks(), timed.tick);
        const std::uint32_t player = alone && timed.action.player != 0 ? 1 : timed.action.player;
        in_game(run.ticks(),
                [&] { paths.stand_in(run, player, original.run(), timed.action.player); });
        run.add(timed.in_run_with(run.origins()));
        run.queued().back().player = player;
        run.tick();
      }
    };
  };
  // Any one of them with the last, which showed the failure; and then all but some.
  for (std::size_t i = 0; i + 1 < errands.size(); ++i) try_way(doing({errands[i], errands.back()}));
  remove_chunks([&] { return std::ssize(errands); }, 1, stopped_,
                [&](std::int64_t begin, std::int64_t end) {
                  if (try_way(doing(without(errands, begin, end))))
                    errands = without(errands, begin, end);
                });
  try_way(doing(errands));
}

}  // namespace cairn
