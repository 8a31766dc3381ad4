// Prints the table of docs/performance.md. Arguments choose groups of rows.
#include <map>

#include "sim/core/find.hpp"
#include "tests/bench/measure.hpp"
#include "tests/support/shell.hpp"

int main(int argc, char** argv) try {
  using namespace cairn::bench;
  constexpr double baseline_zstd_speed = 440;
  const cairn::test::Shell shell;
  const double zstd_speed = median_of(3, [&] {
    return std::stod(
        shell.must("zstd -q -b1 -i1 2>&1 | tail -n 1 | sed -E 's/.*\\) +([0-9.]+) MB.*/\\1/'").out);
  });
  fmt::print(
      "`zstd -b1` compresses at {:.0f} MB/s here, so the baseline's times are multiplied by "
      "{:.2f}.\n\n",
      zstd_speed, baseline_zstd_speed / zstd_speed);
  fmt::print("| measure | ours | ratio | target |\n| --- | --- | --- | --- |\n");
  const std::vector<std::pair<std::string, std::function<void()>>> groups{
      {"replay", [&] { replay_rows(zstd_speed / baseline_zstd_speed); }},
      {"roller", [&] { roller_rows(zstd_speed / baseline_zstd_speed); }},
      {"fuzz", fuzz_rows},
      {"log", log_rows},
      {"processes", process_rows},
      {"live", live_rows}};
  const std::vector<std::string> wanted(argv + 1, argv + argc);
  for (const auto& [name, rows] : groups) {
    if (wanted.empty() || cairn::contains(wanted, name)) rows();
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
