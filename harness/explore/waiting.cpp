// The moves that let time pass.
#include "harness/explore/moves.hpp"

namespace cairn {

void Moves::pause() { expedition_.wait(random_.between(1, random_.pick({4, 16, 64}))); }

// Waits for a time that the state may name, or ever longer, until something happens by itself.
void Moves::linger() {
  const auto named = random_.one_in(4) ? std::nullopt : guesser_.time_to_wait(longest_wait);
  Tick ticks = 128;
  // The longest come only once the search has cost many times as much.
  const auto most = static_cast<Tick>(archive_.rates.of(wandering).hits / 4);
  while (!named && ticks < std::min(longest_wait, most) &&
         is_untried(combine(feature_of("wait"), static_cast<std::uint64_t>(ticks)), 2))
    ticks *= 2;
  wait_for_a_timer(named ? named->ticks : ticks);
}

// One long wait serves all that is pending: what was planted, posted, dropped or lent.
void Moves::age() {
  TestRun& run = expedition_.run();
  const auto most = static_cast<Tick>(archive_.rates.of(wandering).hits);
  const Tick end = run.ticks() +
                   std::min<Tick>(1'024 + most,
                                  random_.pick({1'024, 2'048, 4'096, 4'096, 4'096, 8'192, 16'384}));
  const bool is_silent = random_.one_in(2);
  while (run.ticks() < end && !run.over()) {
    const Tick ticks = random_.between(128, 1'024);
    random_.one_in(8) ? wait_for_a_timer(ticks) : expedition_.wait(ticks);
    if (!is_silent || run.ticks() >= end) wander_until(run.ticks() + 32);
  }
}

void Moves::wait_for_a_timer(Tick ticks) {
  TestRun& run = expedition_.run();
  const Tick end = run.ticks() + ticks;
  for (int timers = 0; run.ticks() < end && !run.over();) {
    const Tick before = run.ticks();
    expedition_.wait(std::min<Tick>(end - before, 128));
    const Tick timer = expedition_.scout().memory.last_timer;
    if (run.over()) return;
    const Route here = expedition_.route();
    if (timer > before && timers++ < 2) crowd_the_timer(here.until(timer - 1));
    if (expedition_.goes_back_cheaply() && !expedition_.has_failed()) expedition_.go_to(here);
  }
  // Something may have become ripe.
  std::set<std::uint32_t> players;
  for (const TimedAction& timed : expedition_.last_accepted(3)) players.insert(timed.action.player);
  knock(players, [&](std::uint32_t verb) { return is_seldom_accepted(verb); });
}

// One long wait serves many tries at what may be done just before its end.
void Moves::crowd_the_timer(const Route& eve) {
  if (!expedition_.goes_back_cheaply()) return;
  const Route early = eve.until(eve.script.ticks - 4);
  for (int tries = 0; tries < 24 && !expedition_.has_failed(); ++tries) {
    expedition_.go_to(tries < 12 ? early : eve);
    for (const TimedAction& timed :
         expedition_.last_accepted(static_cast<std::size_t>(random_.between(1, 16))))
      guesser_.stay_with(timed.action);
    do {
      play({guesser_.guess(guesser_.any_player(), [](std::uint32_t /*verb*/) { return 1; })});
    } while (expedition_.run().ticks() <= eve.script.ticks + 1 && !expedition_.run().over());
  }
  std::erase_if(expedition_.scout().sightings,
                [&](const Sighting& sighting) { return sighting.ticks > early.script.ticks; });
}

}  // namespace cairn
