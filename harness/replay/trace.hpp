// All that can be compared of one playing of a script.
#pragma once

#include "harness/invariants/checker.hpp"
#include "recorder/driver.hpp"

namespace cairn {

class Trace {
 public:
  // Notes the tick that the driver has just played.
  void add(const Driver& driver, std::size_t actions);
  // How that tick differs from the one noted, or empty.
  std::string mismatch(const Driver& driver, const GameInfo& info) const;

  bool was_rejected(std::size_t cue) const { return rejected_[cue]; }
  bool has_loot(Tick tick) const { return loot_.contains(tick); }

 private:
  std::vector<std::optional<std::uint64_t>> hashes_;
  std::map<Tick, std::vector<Event>> loot_;
  std::vector<bool> rejected_;
};

}  // namespace cairn
