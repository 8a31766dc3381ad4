#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/where.hpp"
#include "recorder/log/text_writer.hpp"
#include "sim/core/json.hpp"

namespace cairn::cli {

Exit events(Flags& flags, const Kits& kits) {
  std::string path;
  std::vector<std::string> conditions;
  bool as_text = false;
  bool json = false;
  flags.text("LOG", "", "The log", path);
  flags.require("LOG");
  declare_where(flags, conditions);
  flags.flag("--text", as_text, "Print words instead of JSON lines");
  flags.flag("--json", json, "Print JSON lines, as it does anyway");
  flags.exclude("--text", {"--json"});
  GamesOptions options(flags, kits);
  flags.parse();

  const Where where(conditions);
  LogReader log(path);
  const Subject subject = options.games().subject_of(log.header(), log.name());
  return supervised(options.games().crew(), [&] {
    Playback playback(log, subject, Detail::all);
    playback.allow_working_ahead();
    while (const TickRecord* tick = playback.next()) {
      for (const Event& event : playback.driver().events().list()) {
        if (!where.matches(tick->tick, event)) continue;
        as_text ? print_line(fmt::format("{:>6}  {}", tick->tick, describe(event)),
                             colour_of_rarity(event.fields["item"]["rarity"].text()))
                : print_data(to_json(event_line(tick->tick, event)) + '\n');
      }
      flush_output();  // The next tick may be the sim's last.
    }
    return ending_of(playback);
  });
}

}  // namespace cairn::cli
