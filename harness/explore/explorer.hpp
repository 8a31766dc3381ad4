// The explorer: goes to a place that was new, tries moves from there, and keeps what is new again.
// Each move is one run. docs/fuzzing.md tells how it works.
#pragma once

#include <set>
#include "harness/checks/run_tests.hpp"
#include "harness/explore/archive.hpp"
#include "harness/explore/reach.hpp"

namespace cairn {

// A log's run, as far as it can be read.
struct KnownRun {
  std::optional<TestCase> test;
  std::string fault;
};

struct Outing {
  const LoadedGame& game;
  Seed seed = 0;
  std::int64_t next_run = 0;
  std::int64_t end_run = 0;
  Goal goal{};
  bool with_bots = true;
  std::set<std::string> known_failures{};  // It stops after any other.
  // A new start, in the world of that run. It may come with a way to play from there.
  std::function<Test(std::int64_t run)> fresh_test{};
  // Runs that it takes up before any of its own, as long as this gives one.
  std::function<std::optional<KnownRun>(std::int64_t run)> known_run{};
  // For each run that came to a milestone which none had before, in the worker.
  std::function<void(const TestCase&)> keep{};
};

// Some runs, and the failure of the last if it has one.
struct Stretch {
  std::int64_t runs = 0;
  Trailhead head{};
  Lessons lessons{};
  std::vector<TestResult> results{};
  Reach reach{};
  bool after_a_load = false;  // So its failure may be none in a run that is played from its start.
  std::int64_t milestone_ticks = 0;  // Of the last discovery, if that has a new milestone.
  Checks checks{};                   // Beside those of its results.
  CAIRN_FIELDS(runs, head, lessons, results, reach, after_a_load, milestone_ticks, checks)
};

// The game's own checks have raised a false alarm after a load, or it has refused one.
constexpr Feature snapshots_mislead = feature_of("snapshots mislead");

// In a worker. It sends a stretch whenever there is news, and before it goes to another trailhead,
// so that a crash loses nothing.
void explore(Archive& archive, const Outing& outing,
             const std::function<void(const Stretch&)>& send);

}  // namespace cairn
