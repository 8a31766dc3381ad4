// Plays one batch of a campaign, in a worker that runs no sim itself but has workers of its own.
#pragma once

#include "harness/explore/archive.hpp"
#include "harness/explore/explorer.hpp"
#include "harness/fuzz/campaign.hpp"
#include "harness/fuzz/schedule.hpp"

namespace cairn {

// The run behind a failure.
struct FailedRun {
  Files pack;
  Trailhead head;
  TestResult result;
  CAIRN_FIELDS(pack, head, result)
};

struct BatchResult {
  FuzzReport report{};
  std::vector<FailedRun> failed{};  // One for each of the report's failures.
  Lessons lessons{};
  CAIRN_FIELDS(report, failed, lessons)
};

struct BatchPlayer {
  const PlannedRuns& planned;
  const Campaign& campaign;
  const KnownRuns& known;
  WorkerOptions workers;

  BatchResult play_planned(const Batch& batch) const;
  // It changes the archive, which is this worker's copy.
  BatchResult explore(const Batch& batch, Archive& archive) const;
};

}  // namespace cairn
