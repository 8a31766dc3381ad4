#include "harness/process/shared_core.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <utility>

#include "sim/core/text.hpp"

namespace cairn {
namespace {

cpu_set_t cores_of(pid_t thread) {
  cpu_set_t cores{};
  sched_getaffinity(thread, sizeof(cores), &cores);
  return cores;
}

// How this process ran before it took to one core.
struct Freedom {
  cpu_set_t cores = cores_of(0);
  int policy = sched_getscheduler(0);
};

std::optional<Freedom> freedom;

cpu_set_t only(int core) {
  cpu_set_t cores{};
  CPU_SET(static_cast<unsigned>(core), &cores);
  return cores;
}

// A thread that has chosen its own cores keeps them.
void move_thread(pid_t thread, const cpu_set_t& from, const cpu_set_t& to) {
  if (const cpu_set_t cores = cores_of(thread); CPU_EQUAL(&cores, &from))
    sched_setaffinity(thread, sizeof(to), &to);
}

void set_policy(int policy) {
  const sched_param plain{};
  sched_setscheduler(0, policy, &plain);
}

// And those of all its descendants.
void each_thread(pid_t process, const std::function<void(pid_t process, pid_t thread)>& visit) {
  std::error_code has_ended;
  for (std::filesystem::directory_iterator task(fmt::format("/proc/{}/task", process), has_ended);
       task != end(task); task.increment(has_ended)) {
    visit(process, parse_integer<pid_t>(task->path().filename().string()).value_or(process));
    std::ifstream children(task->path() / "children");
    for (pid_t child = 0; children >> child;) each_thread(child, visit);
  }
}

}  // namespace

void SharedCore::take_turn() {
  if (core_) {
    if (++turns_ == turns_apart + turns_together) part();
    return;
  }
  const auto now = std::chrono::steady_clock::now();
  turns_ = now - std::exchange(last_turn_, now) < quick_turn ? turns_ + 1 : 0;
  if (turns_ == turns_apart) meet();
}

// Only main threads move, since a runtime's others compile and collect beside them. As a batch job
// we wake when the child has answered all, and not at each of its lines.
void SharedCore::meet() {
  if (!freedom) freedom.emplace();
  all_cores_ = freedom->cores;
  const cpu_set_t& shared = core_.emplace(only(sched_getcpu()));
  move_thread(0, all_cores_, shared);
  if (freedom->policy == SCHED_OTHER) set_policy(SCHED_BATCH);
  each_thread(child_, [&](pid_t process, pid_t thread) {
    if (thread == process) move_thread(thread, all_cores_, shared);
  });
}

// Threads that have begun meanwhile were given that one core too.
void SharedCore::part() {
  if (!core_) return;
  turns_ = 0;
  leave_shared_core();
  each_thread(child_,
              [&](pid_t /*process*/, pid_t thread) { move_thread(thread, *core_, all_cores_); });
  core_.reset();
}

void leave_shared_core() {
  if (!freedom) return;
  sched_setaffinity(0, sizeof(freedom->cores), &freedom->cores);
  if (freedom->policy == SCHED_OTHER) set_policy(SCHED_OTHER);
  freedom.reset();
}

}  // namespace cairn
