#include "harness/work/workers.hpp"

#include <deque>

#include "harness/work/worker.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

constexpr int poll_ms = 20;
constexpr std::size_t waiting_ends_per_job = 32;  // Behind a slow job, which bounds memory.

void wait_for_news(std::deque<Worker>& workers, const Crew& crew) {
  std::vector<pollfd> pipes;
  for (const Worker& worker : workers) worker.add_pipes(pipes);
  poll(pipes.data(), pipes.size(), poll_ms);
  for (Worker& worker : workers) worker.attend(pipes, crew.timeout_s);
}

}  // namespace

void JobEnd::throw_error() const {
  if (error) throw Error(*error);
}

void run_jobs(std::size_t count, const Crew& crew,
              const std::function<void(std::size_t, const Tell&)>& work,
              const std::function<bool(std::size_t, JobEnd)>& collect) {
  const auto jobs = static_cast<std::size_t>(crew.jobs);
  std::deque<Worker> workers;
  for (std::size_t started = 0, collected = 0; collected < count;) {
    auto running = static_cast<std::size_t>(
        std::count_if(workers.begin(), workers.end(), std::mem_fn(&Worker::running)));
    for (; running < jobs && started < count && workers.size() < jobs * waiting_ends_per_job;
         ++running, ++started) {
      workers.emplace_back([&](const Tell& tell) { work(started, tell); });
    }
    if (workers.front().running()) {
      wait_for_news(workers, crew);
      continue;
    }
    JobEnd end = workers.front().take_end();
    workers.pop_front();
    if (!collect(collected++, std::move(end))) return;
  }
}

JobEnd run_job(const Crew& crew, const std::function<void(const Tell&)>& work) {
  JobEnd result;
  run_jobs(
      1, crew, [&](std::size_t /*job*/, const Tell& tell) { work(tell); },
      [&](std::size_t /*job*/, JobEnd end) {
        result = std::move(end);
        return true;
      });
  return result;
}

std::string to_text(const Death& death) {
  return fmt::format("the sim {} at tick {}: {}{}{}", death.hung ? "hung" : "crashed", death.tick,
                     death.cause, death.errors.empty() ? "" : "\nthe end of its standard error:\n",
                     death.errors);
}

}  // namespace cairn
