// The one driver of the sim. Recording, hosting, replay, fuzzing and parity all step through it.
#pragma once

#include "recorder/log/record.hpp"

namespace cairn {

class Driver {
 public:
  // Throws Error if the game cannot start so.
  Driver(const Game& game, const Start& start, Detail detail = Detail::loot);

  void step(std::span<const Action> actions);
  // Goes on from a snapshot that was taken after this many ticks.
  void restore(const Value& state, Tick ticks);
  bool foresee(std::span<const Action> actions) { return run_->foresee(actions); }

  const Run& run() const { return *run_; }
  Tick ticks() const { return ticks_; }
  const Events& events() const { return events_; }  // Of the last step.

  std::optional<std::uint64_t> hash() const;
  Value save() const;
  Value observe(std::uint32_t player) const;
  std::string keyframe() const;  // Empty if the game cannot save, or its state is too large.

  // Fills in the results of the tick that was just stepped, as a log holds them.
  void answer(TickRecord& tick) const;

 private:
  Tick last_tick() const { return ticks_ > 0 ? ticks_ - 1 : 0; }

  std::unique_ptr<Run> run_;
  Tick keyframe_interval_;
  Tick ticks_ = 0;
  Events events_;
};

}  // namespace cairn
