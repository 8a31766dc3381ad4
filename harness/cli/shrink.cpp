
#include "harness/cli/against_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/explore/shortcuts/shortcuts.hpp"
#include "harness/replay/playback.hpp"
#include "harness/shrink/shrunk_log.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit shrink(Flags& flags, const Kits& kits) {
  std::vector<std::string> conditions;
  double time_s = 20;
  bool json = false;
  LogOptions options(flags, kits);
  OutputOptions output(flags, "LOG");
  declare_where(flags, conditions);
  AgainstOptions against(flags);
  flags.exclude("--where", {"--against"});
  flags.real("--time", "SECONDS", "Then stop with the best so far (default 20)", time_s, 0);
  declare_json(flags, json);
  flags.parse();

  const Deadline deadline(time_s);
  const Where where(conditions);
  check_free(output.path, output.overwrite());
  const WorkerOptions& workers = options.games().workers();
  LogReader log(options.path);
  const LoadedGame game = options.game_of(log);
  const TestCase original = read_test_case(log, game);
  ending_of(log);
  OtherBuild* const other = against.beside(game, options.games(), /*own_packs=*/false);
  const Guard guard = guard_of(log.header(), log.name(), game.kit()).value_or(Guard());
  std::optional<Counterexample> found =
      examine(game.kit(), original, where, workers, other, guard.past);
  if (!found && other != nullptr)
    fail("{}: nothing to shrink: the other build agrees with this one", log.name());
  if (!found && !where.empty()) fail("{}: no event of this run matches --where", log.name());
  if (!found)
    fail(
        "{}: nothing to shrink: it breaks no invariant and is deterministic. To keep an event "
        "instead, use --where",
        log.name());

  WorkerOptions timed = workers;
  timed.deadline = deadline;
  const Simplify shortcuts = explore::shortcuts_for(game.kit(), *found, where, timed);
  const ShrunkLog small =
      shrink_to_log(game, original.script, *found,
                    {where, output.path, output.overwrite(), workers, deadline, shortcuts});
  if (small.cut_short) message("stopped with the best so far; more --time may give a smaller run");
  if (json) print_json(to_value(small));
  if (!json && output.path != "-") print(to_text(small));
  return Exit::ok;
}

}  // namespace cairn::cli
