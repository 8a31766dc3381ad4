#include "harness/cairn.hpp"
#include "harness/replay/verify.hpp"
#include "recorder/io/files.hpp"

namespace cairn {

std::vector<LogVerdict> verify_logs(const Kits& kits, const std::string& path) {
  Games games(kits);
  std::vector<LogVerdict> verdicts;
  for (const std::string& file : expand_folders(std::array{path}, ".cairn")) {
    const Report report = verify_in_worker(file, games);
    const bool state_checked =
        report.verdict != Verdict::unreadable && !report.skipped.contains("state");
    verdicts.push_back(
        {file, std::string(name_of(report.verdict)), state_checked, to_text(report)});
  }
  return verdicts;
}

}  // namespace cairn
