#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/where.hpp"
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
  const Subject subject = options.subject_of(log);
  return supervised(options.games().crew(), [&] {
    Playback playback(log, subject, Detail::all);
    playback.allow_working_ahead();
    bool any = false;
    while (const TickRecord* tick = playback.next()) {
      for (const Event& event : playback.driver().events().list()) {
        if (!where.matches(tick->tick, event)) continue;
        any = true;
        as_text ? print_line(fmt::format("{:>6}  {}", tick->tick, describe(event)),
                             colour_of_rarity(event.fields["item"]["rarity"].text()))
                : print_data(to_json(event_line(tick->tick, event)) + '\n');
      }
      flush_output();  // The next tick may be the sim's last.
    }
    if (!any && !where.empty())
      message("no event matches --where; keys and values are spelt as `cairn events` prints them");
    return ending_of(playback);
  });
}

}  // namespace cairn::cli
