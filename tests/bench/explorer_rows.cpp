// How well a campaign spends its time and memory when the game or the machine is awkward.
#include <sstream>
#include <thread>

#include "tests/bench/measure.hpp"

namespace cairn::bench {

namespace {

constexpr int busy_processes = 8;

std::string fuzz_warehouse(int seconds, std::string_view flags) {
  return fmt::format(
      "cairn fuzz --seed 1 --jobs 1 --json --time {} --exec '/usr/bin/python3 {} {}'", seconds,
      test::source_path("tests/bench/warehouse.py"), flags);
}

Measure runs_of(const test::Shell& shell, std::string command) {
  return [&shell, command = std::move(command)] {
    return static_cast<double>(shell.run(command).json()["runs"].integer());
  };
}

}  // namespace

void explorer_rows() {
  const test::Shell shell;
  const double seconds = timed(shell, fuzz_warehouse(30, "--seconds-to-start 1"))();
  const std::size_t starts = shell.read("starts").size();
  const double playing = 1 - static_cast<double>(starts) / seconds;
  print_row("share of a 30 s campaign spent playing, when the child takes 1 s to start",
            fmt::format("{:.0f}%", 100 * playing), fmt::format("{} starts", starts), "70%",
            playing >= 0.7);

  const double with_more = median_ratio(3, runs_of(shell, fuzz_warehouse(10, "--goods 5000")),
                                        runs_of(shell, fuzz_warehouse(10, "--goods 500")));
  print_row("runs a second with 5,000 goods held, when a step changes one holder", "",
            fmt::format("{:.2f} times that with 500", with_more), "0.5", with_more >= 0.5);

  const double with_a_large_state =
      median_ratio(3, runs_of(shell, fuzz_warehouse(10, "--state-kb 1000")),
                   runs_of(shell, fuzz_warehouse(10, "--state-kb 100")));
  print_row("runs a second with a state of 1 MB", "",
            fmt::format("{:.2f} times that with 100 kB", with_a_large_state), "0.125",
            with_a_large_state >= 0.125);

  const std::string campaign = fuzz_warehouse(10, "");
  const double share = std::min(
      1.0, static_cast<double>(std::thread::hardware_concurrency()) / (busy_processes + 1));
  const double when_busy =
      median_ratio(3,
                   runs_of(shell, fmt::format("for _ in $(seq {}); do timeout 11 sha1sum /dev/zero "
                                              "& done; {}; wait",
                                              busy_processes, campaign)),
                   runs_of(shell, campaign)) /
      share;
  print_row("runs of a campaign beside eight busy processes", "",
            fmt::format("{:.2f} times its share of the processors", when_busy), "0.5",
            when_busy >= 0.5);
}

void campaign_rows() {
  const test::Shell shell;
  const Cost cost =
      cost_of(shell, R"(sh -c 'cairn fuzz --seed 1 --jobs 1 --no-bots --time 1800 >report &
      for _ in 1 2; do sleep 895; awk "/VmHWM/ { print \$2 }" /proc/$!/status; done; wait')");
  double halfway = 0;
  double at_the_end = 0;
  std::istringstream(cost.output) >> halfway >> at_the_end;
  print_row(
      "memory of a 30-minute campaign, largest process",
      fmt::format("{:.0f} MB", cost.peak_megabytes),
      fmt::format("its supervisor has {:.2f} times what it had halfway", at_the_end / halfway),
      "flat, under 256 MB", cost.peak_megabytes < 256 && at_the_end <= 1.1 * halfway);
}

}  // namespace cairn::bench
