// Replay and the roller, beside the Go server's times.
#include <sstream>

#include "games/kits.hpp"
#include "harness/checks/run_checks.hpp"
#include "harness/replay/playback.hpp"
#include "sim/cave/world.hpp"
#include "tests/bench/measure.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/standard_run.hpp"

namespace cairn::bench {
namespace {

constexpr int rounds = 21;

// How fast this machine is right now, where the baseline's is 1.
double machine_speed() {
  constexpr double baseline_megabytes_a_second = 440;
  const test::Shell shell;
  const std::string reading =
      shell.must("zstd -q -b1 -i1 2>&1 | tail -n 1 | sed -E 's/.*\\) +([0-9.]+) MB.*/\\1/'").out;
  return std::stod(reading) / baseline_megabytes_a_second;
}

void against_baseline(std::string_view measure, const Measure& once_ns, double baseline_ns,
                      double target, int repeats = rounds) {
  std::vector<double> ours_ns;
  const double ratio = median_ratio(
      9, [&] { return baseline_ns / machine_speed(); },
      [&] { return ours_ns.emplace_back(median_of(repeats, once_ns)); });
  print_row(measure, fmt::format("{:.0f} ns", quantile(ours_ns, 0.5)),
            fmt::format("{:.1f} times as fast as {:.0f} ns, scaled", ratio, baseline_ns),
            target > 0 ? fmt::format("{} times", target) : "", ratio >= target);
}

// For a command that does so many things.
void command_against_baseline(std::string_view measure, const test::Shell& shell,
                              const std::string& command, double things, double baseline_ns,
                              double target) {
  against_baseline(
      measure, [&] { return 1e9 * timed(shell, command)() / things; }, baseline_ns, target, 1);
}

}  // namespace

double replay_ns(const std::string& log_bytes, bool invariants) {
  static const Kit kit = cave_kit();
  Tick ticks = 0;
  const double seconds = seconds_for([&] {
    LogReader log(std::make_unique<std::istringstream>(log_bytes), "the standard run");
    const LoadedGame game(kit, log.header().pack);
    Playback playback(log, game, Detail::loot, Compared::state_too);
    RunChecks checkers(game, playback.session(), invariants ? Invariants::all : Invariants::none);
    if (invariants) playback.watch([&](const Step& step) { checkers.check(step); });
    playback.play();
    if (playback.comparison().first_tick() || !playback.comparison().skipped().empty() ||
        checkers.findings().violation)
      fail("the standard run does not verify");
    ticks = log.ticks_read();
  });
  return 1e9 * seconds / static_cast<double>(ticks);
}

void replay_rows() {
  const std::string standard = test::standard_log({});
  const auto plain = [](const std::string& log) {
    return [&log] { return replay_ns(log, false); };
  };
  const test::Shell shell;
  shell.write("standard.cairn", standard);
  command_against_baseline(
      "`replay --no-invariants` of 50 standard logs, one job, per tick", shell,
      "cairn replay --no-invariants --jobs 1 $(yes standard.cairn | head -n 50)", 50 * 12'000,
      4'730, 8);
  against_baseline("within a process: read, step, hash and compare, per tick", plain(standard),
                   4'730, 8);
  const std::string crowded = test::standard_log({.enemies = 50});
  against_baseline("the same with 50 enemies", plain(crowded), 29'200, 8);
  for (const auto& [what, workload] :
       {std::pair("80 players", test::Workload{.players = 80}),
        std::pair("ten times the length", test::Workload{.ticks = 120'000})}) {
    const std::string log = test::standard_log(workload);
    print_row(
        fmt::format("the same with {}", what), fmt::format("{:.0f} ns", median_of(5, plain(log))),
        fmt::format("{:.2f} times the standard run", median_ratio(5, plain(log), plain(standard))));
  }
  const Measure checked = [&] { return replay_ns(standard, true); };
  const double ratio = median_ratio(rounds, checked, plain(standard));
  print_row("replay with all invariants, holdings and the ledger",
            fmt::format("{:.0f} ns", median_of(rounds, checked)),
            fmt::format("{:.2f} times the time without", ratio), "at most 2", ratio <= 2);
}

void roller_rows() {
  const test::Shell shell;
  command_against_baseline("`roll cave1_chest --level 5 --summary`, per drop", shell,
                           "cairn roll cave1_chest --level 5 --seed 1 --times 1000000 --summary",
                           1e6, 5'080, 20);
  command_against_baseline(
      "`seeds` with that drop and `--where rarity=epic`, one job, per seed", shell,
      "cairn seeds cave1_chest --level 5 --where rarity=epic --count 1000000 --jobs 1", 1e6, 5'080,
      20);
}

}  // namespace cairn::bench
