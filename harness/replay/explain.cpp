#include "harness/replay/explain.hpp"

#include "harness/replay/describe.hpp"
#include "harness/replay/playback.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

void add_actions(Report& report, std::span<const Action> actions, const GameInfo& info) {
  std::vector<std::string> lines;
  for (const Action& action : actions) lines.push_back(describe(action, info.verbs));
  if (lines.empty()) lines.emplace_back("none in this tick");
  report.add("action", lines);
}

}  // namespace

void explain_tick(Report& report, const std::string& path, const Subject& subject) {
  if (!can_reread(path)) return;
  LogReader log(path);
  Playback playback(log, subject, Detail::all);
  while (playback.driver().ticks() <= report.first_tick) {
    if (playback.next() == nullptr) return;
  }
  add_actions(report, playback.actions(), subject.info());
  std::vector<std::string> events;
  for (const Event& event : playback.driver().events().list()) {
    if (!event.loot ||
        (report.verdict == Verdict::violated && (*report.first_tick > 0 || event.kind != "drop")))
      events.push_back(describe(event));
  }
  report.add("event", events);
}

void explain_death(Report& report, const Death& death, const Games& games) {
  report.fatal_tick = death.tick;
  const bool first_finding = !is_finding(report.verdict);
  const auto conclude = [&](const GameInfo& info) {
    if (!first_finding)
      return report.add(
          "then", fmt::format("a {} at tick {}: {}", death.property(), death.tick, death.cause));
    report.conclude(death.hung ? Verdict::hung : Verdict::crashed, death.tick, info, death.cause);
    report.property = death.property();
  };
  if (can_reread(report.file)) {
    LogReader log(report.file);
    report.name_origin(log.header());
    conclude(log.header().info);
    while (const TickRecord* tick = log.next()) {
      if (tick->tick == death.tick) add_actions(report, tick->actions, log.header().info);
    }
    report.ticks = log.ticks_read();
  } else {
    conclude({});
  }
  for (const std::string_view line : split(death.errors, '\n')) {
    if (!line.empty()) report.add("stderr", std::string(line));
  }
  report.add("next", fmt::format("cairn shrink {}{} -o small.cairn", shell_word(report.file),
                                 games.flags()));
}

}  // namespace cairn
