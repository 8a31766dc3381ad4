#include "harness/process/watchdog.hpp"

#include <unistd.h>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include "sim/core/text.hpp"

namespace cairn {

namespace {

struct ProcessState {
  pid_t parent = 0;
  bool runnable = false;
  double processor_s = 0;
};

std::map<pid_t, ProcessState> all_processes() {
  std::map<pid_t, ProcessState> all;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const auto id = parse_integer<pid_t>(entry.path().filename().string());
    std::string line;
    if (!id || !std::getline(std::ifstream(entry.path() / "stat"), line)) continue;
    const auto fields = split(std::string_view(line).substr(line.rfind(')') + 2), ' ');
    const auto number = [&](std::size_t place) {
      return parse_integer<int>(fields.at(place)).value_or(0);
    };
    all[*id] = {number(1), fields[0] == "R",
                (number(11) + number(12)) / static_cast<double>(sysconf(_SC_CLK_TCK))};
  }
  return all;
}

bool descends_from(pid_t process, pid_t ancestor, const std::map<pid_t, ProcessState>& all) {
  while (process != ancestor && all.contains(process)) process = all.at(process).parent;
  return process == ancestor;
}

}  // namespace

bool is_at_work(pid_t process) {
  const auto all = all_processes();
  return std::ranges::any_of(all, [&](const auto& each) {
    return each.second.runnable && descends_from(each.first, process, all);
  });
}

void Watchdog::look(pid_t worker, const Heartbeat& heartbeat) {
  const auto now = std::chrono::steady_clock::now();
  const double gap_s = std::chrono::duration<double>(now - last_look_).count();
  if (gap_s < 0.015) return;
  last_look_ = now;
  const std::uint64_t beats = heartbeat.beats;
  const Activity before = std::exchange(activity_, heartbeat.activity.load());
  if (std::exchange(last_beats_, beats) != beats || activity_ != before ||
      activity_ == Activity::own_work) {
    stuck_s_ = 0;
    last_processor_s_.clear();
    return;
  }
  bool runnable = false;
  double worked_s = 0;
  const auto all = all_processes();
  for (const auto& [id, state] : all) {
    if (!descends_from(id, worker, all)) continue;
    runnable = runnable || state.runnable;
    double& earlier = last_processor_s_.try_emplace(id, state.processor_s).first->second;
    worked_s += state.processor_s - std::exchange(earlier, state.processor_s);
  }
  // A long gap between two looks counts for little: the whole command may have been suspended.
  stuck_s_ += std::min(gap_s, runnable ? worked_s : 0.05);
}

}  // namespace cairn
