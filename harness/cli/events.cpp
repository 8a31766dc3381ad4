#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/report/describe.hpp"
#include "harness/run/where.hpp"
#include "recorder/log/text_writer.hpp"
#include "sim/core/json.hpp"

namespace cairn::cli {

Exit events(Flags& flags, const Kits& kits) {
  std::vector<std::string> conditions;
  bool as_text = false;
  bool json = false;
  LogOptions options(flags, kits);
  declare_where(flags, conditions);
  flags.flag("--text", as_text, "Print words instead of JSON lines");
  flags.flag("--json", json, "Print JSON lines, as it does anyway");
  flags.exclude("--text", {"--json"});
  flags.parse();

  const Where where(conditions);
  LogReader log(options.path);
  const LoadedGame game = options.game_of(log);
  return supervised(options.games().workers(), [&] {
    Playback playback(log, game, Detail::all);
    playback.allow_working_ahead();
    bool any = false;
    playback.watch([&](const Step& step) {
      for (const Event& event : step.events.list()) {
        if (!where.matches(step.tick, event)) continue;
        any = true;
        as_text ? print_line(fmt::format("{:>6}  {}", step.tick, describe(event)),
                             colour_of_rarity(event.fields["item"]["rarity"].text()))
                : print_data(to_json(event_line(step.tick, event)) + '\n');
      }
      flush_output();  // The next tick may be the sim's last.
    });
    playback.play();
    if (!any && !where.empty())
      message("no event matches --where; keys and values are spelt as `cairn events` prints them");
    return ending_of(playback);
  });
}

}  // namespace cairn::cli
