// One more play of a run, held against the trace of its first.
#pragma once

#include "harness/checks/registry.hpp"
#include "harness/run/loaded_game.hpp"
#include "harness/run/session.hpp"
#include "harness/run/test_case.hpp"

namespace cairn {

// What comes by chance may need so many plays to show itself again.
constexpr int most_plays_for_chance = 20;

// All that can be compared of one play.
struct Trace {
  struct Eventful {
    Tick tick = 0;
    std::vector<std::uint32_t> rejected;
    std::vector<Event> loot;
    CAIRN_FIELDS(tick, rejected, loot)
  };

  std::vector<std::optional<std::int64_t>> hashes;  // One for each tick.
  std::vector<Eventful> eventful;
  Value environment;  // That it was played in.
  CAIRN_FIELDS(hashes, eventful, environment)

  // Those with anything to compare.
  Tick telling_ticks() const;

  // The tick that the driver has just played.
  void add(const Driver& driver);
  TickOutcome at(Tick tick) const;
};

Trace trace_of(const LoadedGame& game, const Start& start, const Script& script);

struct PlayedRun {
  const LoadedGame& game;
  const Start& start;
  const Script& script;
  const Trace& trace;
};

// It stops where it first differs.
class Replaying {
 public:
  // If it is `thorough`, a finding's notes hold what explain_difference needs.
  Replaying(const PlayedRun& played, bool thorough, Checks& checks, bool with_rejections = true);

  // From here on a child is sent ticks ahead, so nothing may ask it anything between two of them.
  // A thorough one must ask for the state where it differs, and stays as it is.
  Replaying& working_ahead();
  void play(Tick until) { play(script, until); }
  // Plays on to the end. The finding has no property yet.
  std::optional<Violation> finish(std::string_view how) { return finish(script, how); }
  std::optional<Violation> finish(ScriptActor& source, std::string_view how);

  const Comparison& comparison() const { return comparison_; }

  Session session;
  ScriptActor script;

 private:
  void play(ScriptActor& source, Tick until);

  bool thorough_;
  bool works_ahead_ = false;
  const GameInfo& info_;
  Checks& checks_;
  Comparison comparison_;
};

// Plays the run once more, plainly, and puts in the place of those notes the first fields and the
// first draw that differ.
void explain_difference(const PlayedRun& played, Violation& finding);

}  // namespace cairn
