#include "harness/shrink/reducer.hpp"

#include <bit>
#include <set>

#include "harness/run/session.hpp"
#include "harness/shrink/reduce.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

constexpr Tick least_days = 2;  // That are worth a try to leave out.

}  // namespace

void Reducer::remove_much() {
  remove_the_beginning();
  remove_by_kind();
  remove_time(/*keep_actions=*/false);
  remove_actions();
  shorten_gaps();
}

// The end of a long run may do without all the rest.
void Reducer::remove_the_beginning() {
  for (std::size_t kept = 1; kept < std::max<std::size_t>(best_.actions.size() / 8, 12) &&
                             2 * kept < best_.actions.size() && !stopped_;
       kept += 1 + kept / 2)
    try_script(best_.without_time(0, best_.actions[best_.actions.size() - kept].tick, false));
  shorten_gaps();
}

// All that one player does, or one verb, or is done to one thing.
void Reducer::remove_by_kind() {
  std::set<std::uint32_t, std::greater<>> players;
  std::map<std::uint32_t, int> verbs;
  std::set<Origin> things;
  for (const TimedAction& timed : best_.actions) {
    players.insert(timed.action.player);
    ++verbs[timed.action.verb];
    things.insert(timed.origins.begin(), timed.origins.end());
  }
  for (const std::uint32_t player : players)
    try_without([&](const TimedAction& timed) { return timed.action.player == player; });
  while (!verbs.empty()) {
    const std::uint32_t commonest =
        verbs
            .extract(
                std::ranges::max_element(verbs, {}, [](const auto& each) { return each.second; }))
            .key();
    // Its last use is the likeliest to matter.
    const auto last =
        std::find_if(best_.actions.rbegin(), best_.actions.rend(),
                     [&](const TimedAction& timed) { return timed.action.verb == commonest; });
    const Tick last_tick = last != best_.actions.rend() ? last->tick : 0;
    if (!try_without([&](const TimedAction& timed) { return timed.action.verb == commonest; }))
      try_without([&](const TimedAction& timed) {
        return timed.action.verb == commonest && timed.tick < last_tick;
      });
  }
  things.erase(0);
  if (things.size() > 32) return;
  for (const Origin thing : things)
    try_without([&](const TimedAction& timed) { return contains(timed.origins, thing); });
}

bool Reducer::try_without(const std::function<bool(const TimedAction&)>& goes) {
  Script others = best_;
  if (std::erase_if(others.actions, goes) == 0 || !try_script(others)) return false;
  shorten_gaps();
  return true;
}

// To no idle tick at all, or else to a few. A long wait stays if it must. Where time matters, this
// is tried ever less often.
void Reducer::shorten_gaps() {
  if (!std::has_single_bit(++vain_hurries_)) return;
  const auto try_gaps = [&](Tick least_saved, const auto& shortened) {
    Script busy = best_;
    Tick last = -1;
    Tick saved = 0;
    const auto hurry = [&](Tick& tick) {
      const Tick gap = tick - std::exchange(last, tick) - 1;
      saved += gap - shortened(gap);
      tick -= saved;
    };
    for (TimedAction& timed : busy.actions) hurry(timed.tick);
    hurry(busy.ticks);
    if (saved == 0 || saved < least_saved || busy.ticks == 0 || !try_script(busy)) return false;
    vain_hurries_ = 0;
    return true;
  };
  for (const Tick longest_kept : {Session::no_limit, Tick{100}}) {
    for (const Tick most : {0, 3, 15, 63, 255}) {
      if (try_gaps((best_.ticks + 7) / 8,
                   [&](Tick gap) { return gap < longest_kept ? std::min(gap, most) : gap; }))
        return;
    }
  }
  // A game with days or seasons is as it was after a whole number of them, and they are round.
  for (const Tick period : {100, 120, 240, 400, 600, 720, 1'200}) {
    if (try_gaps(std::max(best_.ticks / 2, least_days * period),
                 [&](Tick gap) { return gap % period; }))
      return;
  }
}

// Halves, quarters and eighths of a long run, for as long as some go.
void Reducer::remove_large_parts() {
  for (std::int64_t before = INT64_MAX;
       std::ssize(best_.actions) > 64 && std::ssize(best_.actions) < before / 4 * 3;) {
    before = std::ssize(best_.actions);
    remove_actions(before / 8);
  }
}

void Reducer::remove_actions() { remove_actions(1); }

void Reducer::remove_actions(std::int64_t least) {
  remove_chunks([&] { return std::ssize(best_.actions); }, least, stopped_,
                [&](std::int64_t begin, std::int64_t end) {
                  const Script fewer{without(best_.actions, begin, end), best_.ticks};
                  if (try_script(fewer) && end - begin > 4) shorten_gaps();
                });
}

void Reducer::remove_time(bool keep_actions) {
  // Tick by tick, a long run would take all the time that there is.
  remove_chunks(
      [&] { return best_.ticks; }, 1 + best_.ticks / 256, stopped_,
      [&](Tick begin, Tick end) { try_script(best_.without_time(begin, end, keep_actions)); });
}

}  // namespace cairn
