// The first difference between two logs in header, actions, loot and state. It runs no sim.
#pragma once

#include "harness/checks/registry.hpp"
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
  std::optional<FirstDifference> rejections;
  std::string state_skipped;  // Why, if it was.
  Checks checks;
  CAIRN_FIELDS(same, header, actions, loot, state, rejections, state_skipped, checks)
};

LogDiff diff_logs(LogReader& first, LogReader& second);

}  // namespace cairn
