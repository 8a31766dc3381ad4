// Writes the log of a run, tick by tick as it is played.
#pragma once

#include "recorder/driver.hpp"
#include "recorder/log/writer.hpp"

namespace cairn {

class Recording {
 public:
  Recording(Header header, ByteSink sink, Packing packing = Packing::small)
      : header_(std::move(header)), writer_(std::move(sink), header_, packing) {}

  // The tick that the driver has just played.
  void add(std::span<const Action> actions, const Driver& driver);
  // With no reason, it is whether the run has finished.
  void finish(const Driver& driver, std::string reason = "");
  // Ends the log with a tick that the sim is known not to survive, and so is not played.
  void finish_before_crash(std::span<const Action> actions);

 private:
  Header header_;
  LogWriter writer_;
  TickRecord tick_;
};

}  // namespace cairn
