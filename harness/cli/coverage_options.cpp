#include "harness/cli/coverage_options.hpp"

#include "harness/cli/terminal.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

CoverageOptions::CoverageOptions(Flags& flags, bool is_on_by_default)
    : is_on_by_default_(is_on_by_default) {
  flags.text("--coverage", "FILE", "Also write the lines that ran, as LCOV", path_);
  flags.many("--cover", "PATH", "Take this dependency into coverage too; may be repeated",
             further_);
  if (!is_on_by_default) return;
  flags.flag("--no-coverage", is_off_, "Do not follow which lines of the game run");
  flags.exclude("--no-coverage", {"--coverage", "--cover"});
}

void CoverageOptions::apply(GamesOptions& games) {
  if (!is_on() && !further_.empty()) fail("--cover needs --coverage FILE here");
  if (is_on()) games.cover(join(further_, ":"));
  file_.emplace(path_);
}

void CoverageOptions::check(const Kit& kit) const {
  if (!path_.empty() && !kit.source) fail("--coverage: {}", why_no_coverage(kit));
}

std::optional<Coverage> CoverageOptions::collect(const Kit& kit, Firsts& firsts,
                                                 const WorkerOptions& workers) try {
  firsts.catch_up();
  std::optional<Coverage> coverage = Coverage::of(kit, firsts, workers);
  if (coverage) file_->write([&] { return coverage->to_lcov(); });
  return coverage;
} catch (const Error& error) {
  if (!path_.empty()) throw;
  message(fmt::format("cairn: no coverage: {}", error.what()));  // The findings matter more.
  return std::nullopt;
}

}  // namespace cairn::cli
