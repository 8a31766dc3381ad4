// What a long run shows when it is played with a look at each tick: where it has got nowhere, and
// what was done where.
#pragma once

#include "harness/explore/navigator/walker.hpp"
#include "harness/shrink/shrink.hpp"

namespace cairn::explore {

// A body that an action names. In another run it may be elsewhere, or have another id.
struct Aim {
  Feature family = 0;
  Feature name = 0;  // Zero unless it was there from the start.
  double distance = 0;
  std::map<Feature, Feature> traits{};
  CAIRN_FIELDS(family, name, distance, traits)
};

// An argument that was all that its player had of something. In another run that may be less.
struct WholeAmount {
  std::uint32_t place = 0;
  std::string holder{};
  std::string likeness{};
  CAIRN_FIELDS(place, holder, likeness)
};

// What was done in one tick, and where.
struct Errand {
  Tick tick = 0;
  std::map<std::uint32_t, Cell> places{};  // By player.
  std::optional<Aim> aim{};
  std::optional<WholeAmount> whole{};
  Tick pause = 0;  // Before it.
  bool yields = false;
  // Such as the blows before the one that kills, and the pause between them.
  int tries = 1;
  Tick beat = 0;
  // Goods moved with no deed: someone walked over them, or died there, or their time had come.
  bool is_awaited = false;
  CAIRN_FIELDS(tick, places, aim, whole, pause, yields, tries, beat, is_awaited)
};

struct Study {
  std::vector<Feature> holdings{};  // Before each tick.
  // The ticks in which goods moved, and whether the failure names any of their kinds.
  std::map<Tick, bool> moves{};
  std::optional<Gait> gait{};
  Map map{};
  std::vector<Errand> errands{};
  CAIRN_FIELDS(holdings, moves, gait, map, errands)
};

// It sends what it has before the last tick, in which the game may crash.
void study_run(const LoadedGame& game, const Counterexample& found, const SendMessage& send);

// Zero if the game tells of no holdings.
Feature holdings_in(const TestRun& run);
std::span<const TimedAction> actions_at(const Script& script, Tick tick);
std::vector<Body> bodies_around(std::uint32_t player, Ground& ground, const Gait& gait);
double distance_to(const Body& body, std::uint32_t player, Ground& ground, const Gait& gait);

}  // namespace cairn::explore
