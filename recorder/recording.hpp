// Plays a run and writes its log, as fast as the sim goes.
#pragma once

#include "recorder/driver.hpp"
#include "recorder/log/writer.hpp"

namespace cairn {

class Recording {
 public:
  Recording(const Game& game, const Header& header, ByteSink sink, Packing packing = Packing::small)
      : driver_(game, header.start()), writer_(std::move(sink), header, packing) {}

  const TickRecord& step(std::span<const Action> actions);
  // With no reason, it is whether the run has finished.
  void finish(std::string reason = "");
  // Ends the log with a tick that the sim is known not to survive, and so is not played.
  void finish_before_crash(std::span<const Action> actions);

  const Driver& driver() const { return driver_; }

 private:
  Driver driver_;
  LogWriter writer_;
  TickRecord tick_;
};

}  // namespace cairn
