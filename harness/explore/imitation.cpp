// The moves that do what another has done: a run, a player or a bot.
#include "harness/explore/moves.hpp"
#include "recorder/heartbeat.hpp"

namespace cairn {

// Does what this run or another has done before, perhaps as someone else.
void Moves::borrow() {
  std::vector<TimedAction> actions;
  if (const std::optional<Place> place = random_.one_in(4) ? std::nullopt
                                         : random_.one_in(4)
                                             ? archive_.choose(Archive::Range::far, random_)
                                             : archive_.choose_milestone(random_)) {
    actions = Route::of(*place->trail, place->sighting.ticks).script.actions;
  } else {
    actions = expedition_.last_accepted(random_.pick({8U, 32U, 256U}));
    if (!actions.empty())
      actions.resize(
          static_cast<std::size_t>(random_.between(1, static_cast<int>(actions.size()))));
  }
  const auto some = std::span(actions).last(
      std::min<std::size_t>(actions.size(), random_.pick({2U, 4U, 8U, 24U})));
  const std::uint32_t stand_in = random_.one_in(4) ? guesser_.any_player() : 0;
  for (Tick last = some.empty() ? 0 : some.front().tick; const TimedAction& timed : some) {
    if (const Tick gap = timed.tick - std::exchange(last, timed.tick) - 1;
        gap > 0 && info_.tick_ns > 0)
      expedition_.wait(std::min<Tick>(gap, 30));
    Action action = timed.in_run_with(expedition_.run().origins());
    if (stand_in != 0) action.player = stand_in;
    if (!play({{action}}) && !info_.verbs[action.verb].args.empty()) play({guesser_.vary(action)});
  }
}

// The whole run again, with a second player who does all that the last one did, and so comes along.
void Moves::shadow() {
  const Script script = expedition_.route().script;
  if (script.actions.empty()) return;
  const std::uint32_t leader = script.actions.back().action.player;
  const std::uint32_t follower = guesser_.other_than(leader);
  if (follower == leader || archive_.rates.of(combine(is_a_player, follower)).estimate() < 0.01)
    return;
  Script others = script;
  if (!random_.one_in(3))
    std::erase_if(others.actions,
                  [&](const TimedAction& timed) { return timed.action.player == follower; });
  expedition_.go_to({});
  expedition_.follow(
      with_a_follower(others, leader, follower, [](const TimedAction& /*timed*/) { return true; }));
}

void Moves::follow_bots() {
  TestRun& run = expedition_.run();
  const int players = random_.between(1, 4);
  const std::unique_ptr<Actor> bots = expedition_.game().bots(random_.word(), players);
  for (int ticks = random_.pick({10, 40, 200, 600}); ticks > 0 && !run.over(); --ticks) {
    std::vector<Action> actions;
    if (!in_game(run.ticks(),
                 [&] { return bots->act(run.ticks(), run.run(), run.last_events(), actions); }))
      return;
    expedition_.play(std::move(actions));
  }
}

}  // namespace cairn
