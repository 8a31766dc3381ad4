// The ways in which a campaign looks for bugs. Each is counted, and can be turned off.
#pragma once

#include <bitset>

#include "sim/core/fields.hpp"

namespace cairn {

enum class Strategy {
  // Stages.
  random,
  idle,
  extend,
  deepen,
  pursue,
  gather,
  worlds,
  bots,
  chaos,
  // Mutators.
  race,
  twin,
  interrupt,
  again,
  expand,
  values,
  repeat,
  fill,
  drain,
  mix,
  wait,
  delay,
  partner,

  contend,
  carry,
  constants,
  faults,
  // It shortens the way to a target.
  trim,
  // It follows a price with other exchanges, and goes round loops.
  exchanges,
  // These come when they are due, and have no share of their own.
  plans,
  logs,
  determinism,
  // It guides the others: new lines of code are news.
  code
};

constexpr auto names_of(Strategy /*tag*/) {
  return std::to_array<std::string_view>(
      {"random",    "idle",   "extend", "deepen",    "pursue", "gather",  "worlds",      "bots",
       "chaos",     "race",   "twin",   "interrupt", "again",  "expand",  "values",      "repeat",
       "fill",      "drain",  "mix",    "wait",      "delay",  "partner", "contend",     "carry",
       "constants", "faults", "trim",   "exchanges", "plans",  "logs",    "determinism", "code"});
}

class Strategies {
 public:
  Strategies() { chosen_.set(); }
  // From lists such as "race,values", or "-gather" for all but that. Throws Error for another name.
  explicit Strategies(const std::vector<std::string>& lists);

  bool has(Strategy strategy) const { return chosen_[static_cast<std::size_t>(strategy)]; }
  void leave_out(Strategy strategy) { chosen_.reset(static_cast<std::size_t>(strategy)); }

 private:
  std::bitset<names_of(Strategy{}).size()> chosen_;
};

struct StrategyCount {
  std::int64_t steps = 0;  // Ticks, saves and loads.
  double seconds = 0;
  std::int64_t news = 0;
  std::int64_t findings = 0;
  CAIRN_FIELDS(steps, seconds, news, findings)
};

using StrategyCounts = std::map<std::string, StrategyCount>;  // By name.

StrategyCount& count_of(StrategyCounts& counts, Strategy strategy);
void add_counts(StrategyCounts& sums, const StrategyCounts& more);

}  // namespace cairn
