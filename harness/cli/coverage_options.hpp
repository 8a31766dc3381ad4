// --coverage and the flags that go with it.
#pragma once

#include "harness/cli/options.hpp"
#include "harness/cli/report_file.hpp"
#include "harness/coverage/coverage.hpp"

namespace cairn::cli {

class CoverageOptions {
 public:
  CoverageOptions(Flags& flags, bool is_on_by_default);

  // After parsing, and before the first use of the games.
  void apply(GamesOptions& games);
  // Throws Error if a file is asked for, and the game gives no coverage.
  void check(const Kit& kit) const;
  // It writes the file too.
  std::optional<Coverage> collect(const Kit& kit, Firsts& firsts, const WorkerOptions& workers);

  bool is_on() const { return is_on_by_default_ ? !is_off_ : !path_.empty(); }

 private:
  bool is_on_by_default_;
  bool is_off_ = false;
  std::string path_;
  std::vector<std::string> further_;
  std::optional<ReportFile> file_;
};

}  // namespace cairn::cli
