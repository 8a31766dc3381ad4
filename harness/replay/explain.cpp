#include "harness/replay/playback.hpp"
#include "harness/replay/verify.hpp"
#include "harness/report/describe.hpp"
#include "harness/report/suggestions.hpp"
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

void explain_tick(Report& report, const LoadedGame& game) {
  if (!can_reread(report.file)) return;
  LogReader log(report.file);
  Playback playback(log, game, Detail::all, Compared::loot,
                    /*traced=*/report.verdict == Verdict::diverged);
  playback.play(*report.first_tick);
  playback.watch([&](const Step& step) {
    add_actions(report, step.actions, game.info());
    std::vector<std::string> events;
    for (const Event& event : step.events.list()) {
      // A run's first tick may fill a whole world with loot.
      if (!event.loot || (report.verdict == Verdict::violated && step.tick > 0))
        events.push_back(describe(event));
    }
    report.add("event", events);
  });
  playback.play(*report.first_tick + 1);
}

void explain_failure(Report& report, const WorkerFailure& failure, const Games& games) {
  report.fatal_tick = failure.tick;
  record_failure(report.checks, "survival", "the sim crashed or hung");
  const auto conclude = [&](const GameInfo& info) {
    const std::string_view cause = split(failure.cause, '\n').front();
    if (is_finding(report.verdict)) {
      report.add("then",
                 fmt::format("a {} at tick {}: {}", failure.property(), failure.tick, cause));
    } else {
      report.conclude(failure.hung ? Verdict::hung : Verdict::crashed, failure.tick, info, cause);
      report.property = failure.property();
    }
    add_paragraph(report.lines, "stack", "stack",
                  std::string_view(failure.cause).substr(cause.size()));
  };
  if (can_reread(report.file)) {
    LogReader log(report.file);
    report.name_origin(log.header());
    conclude(log.header().info);
    while (const TickRecord* tick = log.next()) {
      if (tick->tick == failure.tick) add_actions(report, tick->actions, log.header().info);
    }
    report.ticks = log.ticks_read();
  } else {
    conclude({});
  }
  add_paragraph(report.lines, "stderr", "stderr", failure.errors);
  if (can_reread(report.file)) report.add("next", shrink_command(report.file, games));
}

std::string shrink_command(const std::string& path, const Games& games) {
  return fmt::format("cairn shrink {}{} -o {}", shell_path(path), games.flags(),
                     free_name("small", ".cairn"));
}

}  // namespace cairn
