// Plays test runs in workers, where a crash or a hang is a failure like any other. Call these from
// a process that has run no sim.
#pragma once

#include "harness/checks/test_run.hpp"
#include "harness/process/workers.hpp"
#include "harness/run/loaded_game.hpp"
#include "harness/run/test_case.hpp"

namespace cairn {

struct Test {
  LoadedGame game;
  Start start;
  std::function<void(TestRun&)> play;
  Goal goal{};
};

// The script must outlive the test.
Test scripted_test(const LoadedGame& game, const Start& start, const Script& script, Goal goal);

// For a worker that plays test runs.
WorkerOptions with_a_journal(WorkerOptions workers);

// One after another in one worker, and in a new one where that dies, until `take` gives false or
// the workers' deadline passes.
void run_tests(std::size_t count, const std::function<Test(std::size_t)>& test_at,
               const WorkerOptions& workers, const std::function<bool(TestResult)>& take);
// Nothing if it was cut short.
std::optional<TestResult> run_test(const Test& test, const WorkerOptions& workers);

using TryTest = std::function<std::optional<TestResult>(const Test&)>;

// For a search that chooses each test by the results so far, and by nothing else. Its tests share
// one worker, and so one child, for as long as that lives. It is called once for each worker, and
// is then handed the known results at once; and last of all in this process.
void search_in_one_worker(const std::function<void(const TryTest&)>& search,
                          const WorkerOptions& workers);

}  // namespace cairn
