// The first difference between two logs in header, actions, loot and state. It runs no sim.
#pragma once

#include "harness/replay/report.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

struct FirstDifference {
  std::optional<Tick> tick;
  Lines lines;
  CAIRN_FIELDS(tick, lines)
};

struct LogDiff {
  bool same = true;
  std::optional<FirstDifference> header;
  std::optional<FirstDifference> actions;
  std::optional<FirstDifference> loot;
  std::optional<FirstDifference> state;
  std::string state_skipped;  // Why, if it was.
  CAIRN_FIELDS(same, header, actions, loot, state, state_skipped)
};

LogDiff diff_logs(LogReader& first, LogReader& second);

}  // namespace cairn
