// The players of a fuzzed run, and the small moves that intents are made of. Unlike a bot, it may
// look at the whole state.
#pragma once

#include <functional>
#include "games/cave/walker.hpp"
#include "harness/kit/planner.hpp"
#include "sim/cave/game.hpp"
#include "sim/core/text.hpp"

namespace cairn::cave {

class ScriptedPlayers {
 public:
  explicit ScriptedPlayers(PlannedRun& planned);

  const CaveRun& run() const { return run_; }
  const State& state() const { return run_.state(); }
  PlannedRun& planned() { return planned_; }

  // Null unless they are inside. Good until the next tick.
  const Player* inside(PlayerId id) const;
  // Someone inside other than `but`, who joins first if need be; zero if nobody can.
  PlayerId someone(std::uint32_t choice, PlayerId but = {});
  PlayerId join(const std::string& loadout = "");

  template <class... Args>
  void act(PlayerId id, Do verb, Args... args) {
    planned_.add(make_action(id, verb, args...));
  }
  bool tick() { return planned_.tick(); }

  struct Errand {
    PlayerId player;
    Point goal;
    int reach;
  };
  // Walks until all are within reach of their goals, and stops them. False if one never arrives.
  bool walk(const std::vector<Errand>& errands, const std::function<void()>& each_tick = {});
  // One step of such a walk, for a goal that moves. True if they are there.
  bool approach(const Errand& errand);
  void steer(const Player& player, Point direction);

 private:
  PlannedRun& planned_;
  const CaveRun& run_;
  std::map<std::size_t, Walker> walkers_;  // By goal tile.
};

}  // namespace cairn::cave
