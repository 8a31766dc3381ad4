// `cairn fuzz`: plays planned runs in workers, and saves and shrinks the first of each failure.
#pragma once

#include "harness/fuzz/planned_runs.hpp"
#include "harness/work/shard.hpp"

namespace cairn {

struct Failure {
  std::string property;
  std::string log{};
  std::string unshrunk_log{};
  std::string detail{};
  std::int64_t run = 0;  // The first that failed so.
  std::int64_t failing_runs = 0;
  Seed seed = 0;
  std::int64_t actions = 0;
  std::int64_t unshrunk_actions = 0;
  CAIRN_FIELDS(property, log, unshrunk_log, detail, run, failing_runs, seed, actions,
               unshrunk_actions)
};

struct FuzzReport {
  std::int64_t runs = 0;
  Tick ticks = 0;
  std::vector<Failure> failures;  // By property.
  Situations reached;
  std::map<std::string, std::string> skipped;  // Check -> why.
  bool interrupted = false;
  CAIRN_FIELDS(runs, ticks, failures, reached, skipped, interrupted)
};

struct Campaign {
  std::optional<std::int64_t> runs{};
  std::optional<double> time_s{};
  bool stop_at_first = false;
  double shrink_time_s = 20;
  std::string folder = "findings";
  Shard shard{};
  Crew crew{};
};

// `on_progress` gets the report so far, and the share that is done.
FuzzReport run_campaign(const PlannedRuns& planned, const Campaign& campaign,
                        const std::function<void(const FuzzReport&, double)>& on_progress);

}  // namespace cairn
