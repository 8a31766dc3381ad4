// The strategies that need a plan of their own.
#pragma once

#include "harness/explore/generator/generator.hpp"

namespace cairn::explore {

// What a strategy works with, in one turn.
struct Context {
  Executor& executor;
  Corpus& corpus;
  Generator& generator;
  FuzzRandom& random;
};

// These begin at the start of a run.

// In a game that says how players join.
void join_players(const Context& context);
// Goods, luck and age pile up only in a run that never goes back.
void play_at_length(const Context& context);
// One long wait serves all that is pending: what was planted, posted, dropped or lent.
void play_and_idle(const Context& context);
// Other data or dice may make a known target go wrong. With a rare value in the setup it stays
// longer, and plays those that have not met that value.
void replay_targets(const Context& context, std::optional<Feature> rare_value);
// One player goes wherever there is something to get or to open, and keeps what brings them on.
void gather(const Context& context);

// By the way without its barren ticks, if that works.
void return_to(const Context& context, const Entry& entry);
// Short bursts of random play from where the run is, which moves along with each gain.
void extend(const Context& context, const News& focus);
// Longer ones, mostly by the player of that outcome. What was rejected is tried at each step. It
// moves along to each outcome that is new.
void pursue(const Context& context, News outcome);
void follow_bots(const Context& context);

}  // namespace cairn::explore
