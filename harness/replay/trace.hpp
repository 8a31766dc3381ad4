// All that can be compared of one playing of a script.
#pragma once

#include "harness/replay/script.hpp"
#include "recorder/driver.hpp"

namespace cairn {

struct Trace {
  struct Loot {
    Tick tick = 0;
    std::string kind;
    Value fields;
    CAIRN_FIELDS(tick, kind, fields)
  };

  std::vector<std::optional<std::uint64_t>> hashes;  // One for each tick.
  std::vector<Loot> loot;
  std::vector<std::uint32_t> rejected;  // Places among the script's cues.
  CAIRN_FIELDS(hashes, loot, rejected)

  std::vector<Event> loot_at(Tick tick) const;
  // How the tick that the driver has just played differs from the one here, or empty.
  std::string mismatch(const Driver& driver, const GameInfo& info) const;
};

Trace trace_of(const Game& game, const Start& start, const Script& script);

}  // namespace cairn
