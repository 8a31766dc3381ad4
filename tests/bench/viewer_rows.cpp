// The page of a long run: making it, opening it and seeking in it.
#include "sim/core/json.hpp"
#include "tests/bench/measure.hpp"
#include "tests/support/standard_run.hpp"

namespace cairn::bench {
namespace {

Value page_figures(Tick ticks) {
  const test::Shell shell;
  shell.write("log", test::standard_log({.ticks = ticks}));
  const Cost making = cost_of(shell, "cairn view log -o page.html");
  Value figures =
      shell.must("node " + test::source_path("harness/view/tests/timing.mjs") + " page.html")
          .json();
  figures.set_all(Object{{"bytes", std::ssize(shell.read("page.html"))},
                         {"making_s", making.processor_s},
                         {"making_mb", making.peak_megabytes}});
  return figures;
}

}  // namespace

void viewer_rows() {
  const Value standard = page_figures(12'000);
  const Value longer = page_figures(120'000);
  const auto row = [&](std::string_view measure, std::string_view key, double unit,
                       std::string_view unit_name, double most = 0) {
    const double figure = standard[key].real().value_or(0);
    const double growth = longer[key].real().value_or(0) / figure;
    print_row(fmt::format("the standard run's page: {}", measure),
              fmt::format("{:.1f} {}", figure / unit, unit_name),
              fmt::format("{:.1f} times at ten times the length", growth),
              most > 0 ? fmt::format("{} {}; 10 times", most, unit_name) : "10 times",
              growth <= 10 && (most == 0 || figure / unit <= most));
  };
  row("size", "bytes", 1e6, "MB");
  row("time to make", "making_s", 1, "s");
  row("memory to make", "making_mb", 1, "MB");
  row("time to open", "open_ms", 1, "ms", 1'000);
  row("time to seek, 95th percentile", "seek_ms", 1, "ms", 50);
  row("Chromium's heap", "heap_bytes", 1e6, "MB");
}

}  // namespace cairn::bench
