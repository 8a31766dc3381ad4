// The moves at a transfer of goods. Most duplications are a transfer that something got in the way
// of, or that was made with an odd value, or twice.
#include <algorithm>

#include "harness/explore/arguments.hpp"
#include "harness/explore/intrusion.hpp"
#include "harness/explore/moves.hpp"
#include "harness/explore/repeats.hpp"

namespace cairn {

void Moves::meddle() {
  (this->*random_.pick({&Moves::race, &Moves::crowd, &Moves::crowd, &Moves::crowd,
                        &Moves::interrupt, &Moves::interrupt, &Moves::interrupt_from_elsewhere,
                        &Moves::interrupt_from_elsewhere, &Moves::do_again, &Moves::twist,
                        &Moves::twist, &Moves::repeat_a_little, &Moves::overfill}))();
  if (random_.one_in(2)) wander(random_.pick({1, 1, 3}));
}

// One to three accepted actions, by those who took part in these, most likely on the same thing.
void Moves::butt_in(std::span<const TimedAction> transfer) {
  for (const TimedAction& timed : transfer) guesser_.stay_with(timed.action);
  guesser_.loyalty = 32;
  const auto taste = [&](std::uint32_t verb) {
    return guesser_.liking_for(verb) * (verb == transfer.back().action.verb ? 0.3 : 1);
  };
  std::uint32_t player = random_.pick(transfer).action.player;
  for (int left = random_.pick({1, 1, 2, 2, 3}), tries = 0; left > 0 && tries < 10; ++tries) {
    if (random_.one_in(6)) player = guesser_.other_than(player);
    left -= play({guesser_.guess(player, taste)}) ? 1 : 0;
  }
}

// Any verbs at all share the transfer's tick. Most are rejected, and so cost nothing.
void Moves::crowd() {
  const std::vector<TimedAction> recent = expedition_.last_accepted(4);
  if (recent.empty()) return;
  const Action& action = recent.back().action;
  expedition_.go_to(expedition_.route().until(recent.back().tick));
  for (const TimedAction& timed : recent) guesser_.stay_with(timed.action);
  guesser_.loyalty = 1'000;
  guesser_.edge_share = 0;
  const std::uint32_t player =
      random_.one_in(3) ? guesser_.other_than(action.player) : action.player;
  const bool only_on_things = names_a_thing(info_.verbs[action.verb]) && random_.one_in(2);
  std::vector<Guess> guesses;
  for (int tries = 0; tries < 64 && guesses.size() < (guesser_.takes_several_a_tick() ? 6 : 1);
       ++tries) {
    const auto verb =
        static_cast<std::uint32_t>(random_.below(static_cast<int>(info_.verbs.size())));
    if (!only_on_things || names_a_thing(info_.verbs[verb]))
      guesses.push_back({guesser_.guess_at(verb, player).action});
  }
  auto place = random_.one_in(3) ? guesses.end() : guesses.begin();
  for (const TimedAction& timed : recent) {
    if (timed.tick == recent.back().tick) place = guesses.insert(place, {timed.action}) + 1;
  }
  play(guesses);
}

void Moves::interrupt() {
  const std::vector<TimedAction> recent = expedition_.last_accepted(5);
  if (recent.empty()) return;
  const Route route = expedition_.route();
  const Tick cut = std::max(random_.pick(recent).tick, random_.pick(recent).tick);
  expedition_.go_to(route.until(cut));
  butt_in(recent);
  expedition_.go_on_with(route.script, cut);
}

void Moves::interrupt_from_elsewhere() {
  const Script own = expedition_.route().script;
  const std::vector<Intrusion> intrusions = intrusions_into(own, repertoire_, info_);
  if (intrusions.empty()) return interrupt();
  Intrusion intrusion = random_.pick(intrusions);
  if (random_.one_in(4)) intrusion.cut = random_.pick(own.actions).tick;
  intrude(expedition_, guesser_, own, intrusion);
}

// Something in between, such as logging out and in, may have made the game forget it.
void Moves::do_again() {
  const std::vector<TimedAction> recent = expedition_.last_accepted(random_.pick({1U, 1U, 2U, 4U}));
  if (recent.empty()) return;
  const Script script = expedition_.route().script;
  butt_in(recent);
  expedition_.go_on_with(script, std::max(recent.front().tick, script.ticks - 64));
}

void Moves::overfill() {
  const std::vector<TimedAction> recent = expedition_.last_accepted(random_.pick({1U, 1U, 4U}));
  if (recent.empty()) return;
  const Route route = expedition_.route();
  const Tick cut = std::max(recent.front().tick, route.script.ticks - 64);
  expedition_.go_to(route.until(cut));
  if (fill_up(expedition_, archive_.rates, repertoire_, random_,
              random_.pick(recent).action.player))
    expedition_.go_on_with(route.script, cut);
}

// A rejection changes nothing, so one way back serves many tries.
void Moves::twist() {
  std::vector<TimedAction> recent = expedition_.last_accepted(random_.pick({1U, 1U, 4U}));
  std::erase_if(recent, [&](const TimedAction& timed) {
    return info_.verbs[timed.action.verb].args.empty();
  });
  if (recent.empty()) return race();
  const Route route = expedition_.route();
  const TimedAction& timed = random_.pick(recent);
  expedition_.go_to(route.until(timed.tick));
  guesser_.edge_share = random_.pick({0, 16, 16});
  for (int tries = 0; tries < 12; ++tries) {
    const Guess odd = guesser_.vary(timed.action);
    if (odd.action != timed.action && play({odd}))
      return expedition_.go_on_with(route.script, timed.tick + 1);
  }
}

}  // namespace cairn
