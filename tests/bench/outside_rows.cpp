// Games in a process of their own.
#include <iterator>
#include <numeric>
#include <sstream>

#include "sim/core/json.hpp"
#include "tests/bench/measure.hpp"
#include "tests/support/shell.hpp"

namespace cairn::bench {

namespace {

// With a core to spare, cairn would spend processor time on waiting.
Cost cost_on_one_core(const test::Shell& shell, const std::string& command) {
  return cost_of(shell, "taskset 1 " + command);
}

// `command` ends with --exec. The child is then played the same requests from files.
double times_the_child_alone(const test::Shell& shell, const std::string& command,
                             const std::string& child) {
  shell.run(
      fmt::format("rm -rf requests; mkdir requests; {} 'tee requests/$$ | {}'", command, child));
  return median_ratio(
      3,
      [&] { return cost_on_one_core(shell, fmt::format("{} '{}'", command, child)).processor_s; },
      [&] {
        return cost_on_one_core(
                   shell,
                   fmt::format("sh -c 'for each in requests/*; do {} < $each > /dev/null; done'",
                               child))
            .processor_s;
      });
}

// Of the processor time of a campaign, that of cairn's own processes, in the kernel too.
double share_beside(const test::Shell& shell, const std::string& game) {
  return median_of(3, [&] {
    shell.must("rm -rf times; mkdir times");
    const Cost all = cost_on_one_core(
        shell,
        fmt::format("cairn fuzz --seed 1 --runs 10000 --jobs 1 --exec '/usr/bin/python3 {} {}'",
                    test::source_path("tests/bench/timed_game.py"), game));
    std::istringstream times(shell.must("cat times/*").out);
    return 1 - std::accumulate(std::istream_iterator<double>(times), {}, 0.0) / all.processor_s;
  });
}

void share_rows(const test::Shell& shell) {
  constexpr std::string_view measure = "cairn's share of the processor time, fuzzing `lathe.py`";
  if (const char* const folder = std::getenv("CAIRN_CONFORMANCE_DIR")) {
    const double share = share_beside(shell, fmt::format("{}/games/lathe.py", folder));
    print_row(measure, fmt::format("{:.1f}%", 100 * share), "", "under a third", share < 1.0 / 3);
  } else {
    print_row(measure, "skipped: `CAIRN_CONFORMANCE_DIR` is not set", "");
  }
  const std::string smithy = test::source_path("tests/trials/smithy.py");
  const double in_all = times_the_child_alone(
      shell, "cairn fuzz --seed 1 --runs 2000 --jobs 1 --exec", "/usr/bin/python3 " + smithy);
  print_row("the same with `smithy.py`", fmt::format("{:.1f}%", 100 * share_beside(shell, smithy)),
            fmt::format("both sides take {:.2f} times the child alone", in_all));
}

}  // namespace

void outside_rows() {
  const test::Shell shell;
  const auto seconds_a_tick = [&](const std::string& flags) {
    return [&shell, flags] {
      const Cost cost =
          cost_on_one_core(shell, "cairn fuzz --seed 1 --runs 608 --jobs 1 --json" + flags);
      return cost.processor_s /
             static_cast<double>(parse_json(cost.output, "a report")["ticks"].integer());
    };
  };
  const double slower = median_ratio(3, seconds_a_tick(" --exec cairn-sim"), seconds_a_tick(""));
  print_row("`fuzz --exec cairn-sim`, processor time per tick", "",
            fmt::format("{:.1f} times linked", slower), "at most 5", slower <= 5);

  share_rows(shell);

  const std::string delve =
      fmt::format("/usr/bin/python3 {} --bug restock", test::source_path("tests/trials/delve.py"));
  shell.must(fmt::format("cairn record --script {} -o long --exec '{}'",
                         test::source_path("tests/trials/scripts/delve/restock.jsonl"), delve));
  const double shrinking =
      times_the_child_alone(shell, "cairn shrink long -o short --force --time 600 --exec", delve);
  print_row("`shrink --exec`", "",
            fmt::format("{:.2f} times its ticks in the child alone", shrinking), "at most 2",
            shrinking <= 2);
}

}  // namespace cairn::bench
