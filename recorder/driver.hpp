// The one door to a game's run: it counts the ticks, and makes each call under the watchdog.
#pragma once

#include <functional>

#include "recorder/distant_game.hpp"
#include "recorder/record.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

class Driver {
 public:
  // Throws Error if the game cannot start so.
  Driver(const Game& game, const Start& start, Detail detail = Detail::loot);

  void step(std::span<const Action> actions);
  // The same for one who calls the run's `step` in a way of their own.
  void step(const std::function<void(Run&, Events&)>& play);
  // At the end of the last step, whose events it adds to.
  void restart(const Game& game, const Start& start);
  // Goes on from a snapshot that was taken after this many ticks.
  void restore(const Value& state, Tick ticks);
  // The same in a new run, for a caller who knows its holdings.
  void go_back(const Game& game, const Start& start, const Value& state, Tick ticks);
  // What those two take to come back here, or null if it cannot. `saved` is the state of now. The
  // game may hold the snapshot itself, in that slot.
  Value snapshot(const Value& saved, int slot);
  // For whoever listens to them, or adds to them.
  Events& edit_events() { return events_; }
  bool foresee(std::span<const Action> actions) { return run_->foresee(actions); }

  const Run& run() const { return *run_; }
  DistantRun* distant() const { return distant_; }  // The same, if it is one.
  Tick ticks() const { return ticks_; }
  const Events& events() const { return events_; }  // Of the last step.

  std::optional<std::uint64_t> hash() const;
  Value save() const;
  void foresee_save();
  void save_over(Value& earlier) const;
  Value observe(std::uint32_t player) const;
  Holdings holdings() const;
  std::optional<Holdings> changed_holdings();
  std::string keyframe() const;  // Empty if the game cannot save, or its state is too large.

  // Fills in the results of the tick that was just stepped, as a log with this header holds them.
  void answer(TickRecord& tick, const Header& header) const;

 private:
  void guard_step(const auto& play);
  Tick last_tick() const { return ticks_ > 0 ? ticks_ - 1 : 0; }

  std::unique_ptr<Run> run_;
  DistantRun* distant_ = nullptr;
  Tick ticks_ = 0;
  Events events_;
};

}  // namespace cairn
