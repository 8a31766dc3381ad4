#include "harness/checks/run_tests.hpp"
#include "harness/process/child_process.hpp"
#include "sim/core/limits.hpp"

namespace cairn {

namespace {

TestResult play_here(const Test& test, std::set<std::string>& known_luck, Patience patience) {
  clear_journal();
  TestRun run(test.game, test.start, test.goal);
  test.play(run);
  run.judge_loops(known_luck, patience);
  return run.finish();
}

void check_elsewhere(const Test& test, const WorkerOptions& workers, TestResult& result) {
  const Script script{parse_actions(result.actions), std::ssize(result.trace->hashes)};
  result.failure =
      check_determinism_elsewhere({test.game, test.start, script, *result.trace}, result.failure,
                                  *test.goal.deep, workers, result.checks);
  result.deep = result.failure.has_value();
  result.trace.reset();
}

}  // namespace

Test scripted_test(const LoadedGame& game, const Start& start, const Script& script, Goal goal) {
  return {game, start, [&script](TestRun& run) { run.follow(script, 0, script.ticks); },
          std::move(goal)};
}

WorkerOptions with_a_journal(WorkerOptions workers) {
  workers.journal_bytes = 128 * limits::mebibyte;
  return workers;
}

void run_tests(std::size_t count, const std::function<Test(std::size_t)>& test_at,
               const WorkerOptions& workers, const std::function<bool(TestResult)>& take) {
  for (std::size_t next = 0; next < count;) {
    const JobResult job = run_job(with_a_journal(workers), [&](const SendMessage& send) {
      for (std::set<std::string> known_luck; next < count; ++next)
        send(play_here(test_at(next), known_luck, Patience::full));
    });
    job.throw_error();
    for (const Message& message : job.messages) {
      auto result = message.as<TestResult>();
      if (result.trace) check_elsewhere(test_at(next), workers, result);
      ++next;
      if (!take(std::move(result))) return;
    }
    if (job.cut_short) return;
    if (job.failure && next++ < count && !take(TestResult::of(*job.failure))) return;
  }
}

std::optional<TestResult> run_test(const Test& test, const WorkerOptions& workers) {
  std::optional<TestResult> only;
  run_tests(
      1, [&](std::size_t /*place*/) { return test; }, workers,
      [&](TestResult result) {
        only = std::move(result);
        return true;
      });
  return only;
}

void search_in_one_worker(const std::function<void(const TryTest&)>& search,
                          const WorkerOptions& workers) {
  std::vector<std::shared_ptr<const TestResult>> known;  // Null for a test that did not fail.
  const auto after_the_known = [&](const TryTest& try_new) {
    search(
        [&, next = std::make_shared<std::size_t>()](const Test& test) -> std::optional<TestResult> {
          if (*next == known.size()) return try_new(test);
          const auto& result = known[(*next)++];
          return result ? *result : TestResult();
        });
  };
  for (bool died = true; died;) {
    const JobResult job = run_job(with_a_journal(workers), [&](const SendMessage& send) {
      ChildProcess::forgo_coverage();
      after_the_known([&](const Test& test) {
        std::set<std::string> known_luck;
        TestResult result = play_here(test, known_luck, Patience::brief);
        std::tie(result.checks, result.trace) = std::pair(Checks(), std::nullopt);
        send(result.failure ? std::optional(result) : std::nullopt);
        return result;
      });
    });
    job.throw_error();
    for (const Message& message : job.messages) {
      const auto failed = message.as<std::optional<TestResult>>();
      known.push_back(failed ? std::make_shared<const TestResult>(*failed) : nullptr);
    }
    died = job.failure.has_value();
    if (died) known.push_back(std::make_shared<const TestResult>(TestResult::of(*job.failure)));
    if (workers.deadline && workers.deadline->passed()) break;
  }
  after_the_known([](const Test& /*test*/) { return std::nullopt; });
}

}  // namespace cairn
