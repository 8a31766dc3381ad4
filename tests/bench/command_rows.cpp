// Whole commands, start-up included.
#include "tests/bench/measure.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/standard_run.hpp"

namespace cairn::bench {
namespace {

double peak_megabytes(const test::Shell& shell, const std::string& command) {
  return std::stod(shell
                       .must(fmt::format("/usr/bin/time -o peak -f %M {} >/dev/null && cat peak",
                                         command))
                       .out) /
         1'024;
}

void two_jobs_row(const test::Shell& shell, std::string_view name, const std::string& command) {
  const double ratio =
      median_ratio(5, timed(shell, command + " --jobs 1"), timed(shell, command + " --jobs 2"));
  print_row(fmt::format("two jobs: {}", name), "",
            fmt::format("{:.2f} times the throughput of one", ratio), "1.8 times", ratio >= 1.8);
}

void memory_row(const test::Shell& shell, std::string_view measure, const std::string& large,
                const std::string& small) {
  const double megabytes = peak_megabytes(shell, large);
  const double ratio = megabytes / peak_megabytes(shell, small);
  print_row(measure, fmt::format("{:.1f} MB", megabytes), fmt::format("{:.2f} times", ratio),
            "at most 1.2", ratio <= 1.2);
}

void copies(const test::Shell& shell, const std::string& log, const std::string& folder,
            int count) {
  std::filesystem::create_directory(shell.path(folder));
  for (int i = 0; i < count; ++i)
    std::filesystem::create_hard_link(shell.path(log),
                                      shell.path(fmt::format("{}/{}.cairn", folder, i)));
}

}  // namespace

void fuzz_rows() {
  const test::Shell shell;
  const std::string standard = test::standard_log({});
  const std::string command = "cairn fuzz --seed 1 --runs 1024";
  const auto ticks = static_cast<double>(shell.must(command + " --json").json()["ticks"].integer());
  const Measure fuzz_ns = [&] { return 1e9 * timed(shell, command + " --jobs 1")() / ticks; };
  const double ratio = median_ratio(
      5, fuzz_ns, [&] { return median_of(9, [&] { return replay_ns(standard, true); }); });
  print_row("fuzzing, per tick, self-checks included",
            fmt::format("{:.0f} ns", median_of(3, fuzz_ns)),
            fmt::format("{:.2f} times replay with invariants", ratio), "at most 4", ratio <= 4);
  two_jobs_row(shell, "fuzz", "cairn fuzz --seed 1 --runs 2048");
  shell.write("standard.cairn", standard);
  copies(shell, "standard.cairn", "many", 200);
  two_jobs_row(shell, "replay", "cairn replay many");
}

void log_rows() {
  constexpr double player_minutes = 80;
  const std::string standard = test::standard_log({});
  const double bytes = static_cast<double>(standard.size()) / player_minutes;
  print_row("log size, per player-minute, all included", fmt::format("{:.0f} B", bytes),
            fmt::format("{:.2f} of 918 B", bytes / 918), "500 B", bytes <= 500);
  const test::Shell shell;
  shell.write("standard.cairn", standard);
  shell.write("long.cairn", test::standard_log({.ticks = 120'000}));
  memory_row(shell, "memory of replay, ten times the length", "cairn replay long.cairn",
             "cairn replay standard.cairn");
  shell.must(
      "cairn export standard.cairn -o standard.jsonl && cairn export long.cairn -o long.jsonl");
  memory_row(shell, "memory of recording, ten times the length",
             "cairn record --script long.jsonl -o a", "cairn record --script standard.jsonl -o b");
}

void process_rows() {
  const test::Shell shell;
  shell.write("standard.cairn", test::standard_log({}));
  const double rate =
      12'000 /
      median_of(
          5,
          timed(shell, "cairn replay standard.cairn --exec cairn-sim --require state,invariants"));
  print_row("replay through `--exec cairn-sim`", fmt::format("{:.0f} ticks/s", rate), "",
            "20000 ticks/s", rate >= 20'000);
  copies(shell, "standard.cairn", "thousand", 1'000);
  copies(shell, "standard.cairn", "ten-thousand", 10'000);
  print_row("1,000 standard logs in one command, one job",
            fmt::format("{:.1f} s", timed(shell, "cairn replay thousand --jobs 1")()), "");
  memory_row(shell, "memory, 10,000 logs against 1,000", "cairn replay ten-thousand --json",
             "cairn replay thousand --json");

  // The item is in none of them, so each is read to its end.
  const auto find = [](std::string_view folder) {
    return fmt::format("sh -c 'cairn find {} --item 99999; test $? = 2'", folder);
  };
  print_row("`find --item` in 10,000 standard logs, two jobs",
            fmt::format("{:.1f} s", timed(shell, find("ten-thousand --jobs 2"))()), "");
  memory_row(shell, "memory of `find`, 10,000 logs against 1,000", find("ten-thousand"),
             find("thousand"));
}

}  // namespace cairn::bench
