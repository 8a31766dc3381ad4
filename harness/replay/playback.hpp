// A log played through the sim, tick by tick, with its loot compared on the way.
#pragma once

#include "harness/replay/loot_change.hpp"
#include "harness/replay/translation.hpp"
#include "harness/subject.hpp"
#include "recorder/driver.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

class Playback {
 public:
  Playback(LogReader& log, const Subject& subject, Detail detail = Detail::loot);

  // Lets a game in another process work ahead. It can then be saved only at the log's keyframes.
  void allow_working_ahead() { works_ahead_ = true; }
  // Reads the next tick and plays it. Null at the end of the log.
  const TickRecord* next();
  // Skips the ticks up to a keyframe, and goes on from that.
  void seek(Tick keyframe_tick);
  // Plays on through that tick.
  Value state_after(Tick tick);

  std::span<const Action> actions() const { return actions_; }  // With today's verbs.
  const Driver& driver() const { return driver_; }
  Step step() const { return {driver_.ticks() - 1, actions_, driver_.events(), driver_.run()}; }
  const LogReader& log() const { return log_; }

  const std::optional<LootChange>& first_loot_change() const { return loot_change_; }
  Tick loot_change_tick() const { return loot_change_tick_; }

 private:
  LogReader& log_;
  Translation translation_;
  Driver driver_;
  bool works_ahead_ = false;
  std::span<const Action> actions_;
  std::optional<LootChange> loot_change_;
  Tick loot_change_tick_ = 0;
};

// Why a log's hashes and keyframes say nothing about this game's state, or empty if they do.
std::string why_state_is_foreign(const Header& header, const Subject& subject);

// The last one up to that tick with a hash to vouch for it.
std::optional<Tick> last_keyframe(const std::string& path, Tick latest);

}  // namespace cairn
