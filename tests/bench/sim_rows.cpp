// What runs within one process: replay and the roller.
#include <sstream>

#include "harness/games/built_in.hpp"
#include "harness/games/kits.hpp"
#include "harness/replay/comparison.hpp"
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
                      double target) {
  std::vector<double> ours_ns;
  const double ratio = median_ratio(
      9, [&] { return baseline_ns / machine_speed(); },
      [&] { return ours_ns.emplace_back(median_of(rounds, once_ns)); });
  print_row(measure, fmt::format("{:.0f} ns", quantile(ours_ns, 0.5)),
            fmt::format("{:.1f} times as fast as {:.0f} ns, scaled", ratio, baseline_ns),
            target > 0 ? fmt::format("{} times", target) : "", ratio >= target);
}

Measure ns_for_each(const std::function<void(Seed)>& work) {
  constexpr Seed times = 50'000;
  return [work] {
    return 1e9 / times * seconds_for([&] {
             for (Seed seed = 0; seed < times; ++seed) work(seed);
           });
  };
}

}  // namespace

double replay_ns(const std::string& log_bytes, bool invariants) {
  static const Kit kit = full_cave_kit();
  Tick ticks = 0;
  const double seconds = seconds_for([&] {
    LogReader log(std::make_unique<std::istringstream>(log_bytes), "the standard run");
    const Subject subject(kit, log.header().pack);
    Playback playback(log, subject);
    RecordComparison comparison(playback, subject);
    Referee referee = invariants ? Referee(subject, playback.driver().run()) : Referee();
    while (const TickRecord* tick = playback.next()) {
      comparison.compare(*tick);
      referee.check(playback.step());
    }
    if (comparison.first_tick() || !comparison.why_state_was_skipped().empty() ||
        referee.findings().violation)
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
  against_baseline("replay: read, step, hash and compare, per tick", plain(standard), 4'730, 4);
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
  print_row("replay with all invariants", fmt::format("{:.0f} ns", median_of(rounds, checked)),
            fmt::format("{:.2f} times the time without", ratio), "at most 2", ratio <= 2);
}

void roller_rows() {
  Problems problems;
  const loot::Pack pack = cave::read_world(cave_pack(), problems).loot;
  const loot::Source chest{pack.tables.require("table", "cave1_chest"), 5};
  std::vector<loot::Rolled> items;
  loot::RollerState state{Pcg::seeded(1), {}};
  const auto drop = [&](Seed /*seed*/) {
    items.clear();
    state.dropped_uniques.clear();
    loot::Roller(pack, loot::Dialect::design, state).drop(chest, items);
  };
  against_baseline("one `cave1_chest` drop, level 5", ns_for_each(drop), 5'080, 20);
  std::vector<loot::Item> whole_items;
  against_baseline("the same, made into items that own their names", ns_for_each([&](Seed seed) {
                     drop(seed);
                     whole_items.clear();
                     for (const loot::Rolled& rolled : items)
                       whole_items.push_back(to_item(rolled, pack));
                   }),
                   5'080, 0);
  against_baseline("a new generator and three chests", ns_for_each([&](Seed seed) {
                     items.clear();
                     loot::RollerState fresh{Pcg::seeded(seed), {}};
                     for (int i = 0; i < 3; ++i)
                       loot::Roller(pack, loot::Dialect::design, fresh).drop(chest, items);
                   }),
                   15'300, 20);
}

}  // namespace cairn::bench
