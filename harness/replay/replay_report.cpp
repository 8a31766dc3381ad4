#include "harness/replay/replay_report.hpp"

#include <fmt/format.h>

#include "harness/report/describe.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {

void Report::name_origin(const Header& header) {
  game = header.info.game;
  seed = header.seed;
  pack = fingerprint(header.pack);
  setup = header.setup;
}

void Report::conclude(Verdict found, Tick tick, const GameInfo& info, std::string_view why) {
  verdict = found;
  first_tick = tick;
  summary = fmt::format("{} at {}: {}", name_of(found), describe_tick(tick, info), why);
}

Exit Report::exit_code(const Required& required) const {
  if (is_finding(verdict) || refused) return Exit::finding;
  if (verdict == Verdict::unreadable || was_skipped("guard") ||
      !unmet(without_idle(checks), required).empty())
    return Exit::cannot;
  return verdict == Verdict::match ? Exit::ok : Exit::damaged;
}

Report redacted(Report report, const Redaction& redact) {
  report.summary = redact(std::move(report.summary));
  report.lines = redact(std::move(report.lines));
  return report;
}

std::string to_text(const Report& report, const Required& required, bool lists_checks) {
  Lines lines;
  if (is_finding(report.verdict))
    lines.push_back({"run", describe_origin(report.game, report.seed, report.pack, report.setup)});
  lines.insert(lines.end(), report.lines.begin(), report.lines.end());
  const bool has_a_fault = is_finding(report.verdict) || report.verdict == Verdict::unreadable;
  const Lines checks = to_lines(report.checks, required, check_detail(lists_checks, has_a_fault));
  lines.insert(!lines.empty() && lines.back().label == "next" ? lines.end() - 1 : lines.end(),
               checks.begin(), checks.end());
  const bool named = report.summary.starts_with(report.file + ':');
  return printable(named ? report.summary : fmt::format("{}: {}", report.file, report.summary)) +
         '\n' + to_text(lines);
}

}  // namespace cairn
