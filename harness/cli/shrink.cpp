#include "harness/fuzz/shrink.hpp"

#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/fuzz/case_log.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/report.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit shrink(Flags& flags, const Kits& kits) {
  std::vector<std::string> conditions;
  double time_s = 20;
  bool json = false;
  LogOptions options(flags, kits);
  OutputOptions output(flags, "LOG");
  declare_where(flags, conditions);
  flags.real("--time", "SECONDS", "Then stop with the best so far (default 20)", time_s, 0);
  declare_json(flags, json);
  flags.parse();

  const Deadline deadline(time_s);
  const Where where(conditions);
  check_free(output.path, output.overwrite());
  Games& games = options.games();
  LogReader log(options.path);
  const Subject subject = options.subject_of(log);
  const Script script = read_script(log, subject);
  ending_of(log);
  const std::optional<Case> found =
      examine(script, subject, log.header().start(), where, games.crew());
  if (!found && !where.empty()) fail("{}: no event of this run matches --where", log.name());
  if (!found)
    fail(
        "{}: nothing to shrink: it breaks no invariant and is deterministic. To keep an event "
        "instead, use --where",
        log.name());

  const Interruption interruption;
  const Case small = cairn::shrink(*found, where, games.crew(), deadline);
  const bool cut_short = deadline.passed();
  if (cut_short) message("stopped with the best so far; more --time may give a smaller run");
  write_case(small, output.path, output.overwrite(), games.crew());
  if (json) {
    print_json(Object{{"file", output.path},
                      {"seed", to_value(small.start.seed)},
                      {"property", small.failure.property},
                      {"detail", small.failure.detail},
                      {"actions", small.script.cues.size()},
                      {"ticks", small.script.ticks},
                      {"original_actions", script.cues.size()},
                      {"original_ticks", script.ticks},
                      {"cut_short", cut_short}});
  } else if (output.path != "-") {
    print_line(fmt::format("{}: {} in {}, from {} in {}", output.path,
                           counted(std::ssize(small.script.cues), "action"),
                           counted(small.script.ticks, "tick"), script.cues.size(), script.ticks));
    Report listing{output.path};
    std::vector<std::string> actions;
    for (const TracedCue& cue : small.script.cues)
      actions.push_back(
          fmt::format("tick {}: {}", cue.tick, describe(cue.action, subject.info().verbs)));
    listing.add("action", actions);
    const std::string what =
        (where.empty() ? small.failure.property + ": " : "") + small.failure.detail;
    const auto lines = split(what, '\n');
    listing.add(where.empty() ? "broken" : "event",
                std::vector<std::string>(lines.begin(), lines.end()));
    print(to_text(listing.lines));
  }
  return Exit::ok;
}

}  // namespace cairn::cli
