#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/replay/verify.hpp"
#include "harness/view/page.hpp"
#include "harness/view/run_data.hpp"
#include "recorder/io/files.hpp"

namespace cairn::cli {

Exit view(Flags& flags, const Kits& kits) {
  bool json = false;
  LogOptions options(flags, kits);
  OutputOptions output(flags, "FILE.html");
  Verification how;
  flags.text("--data", "DIR", "Play it with this pack instead of its own", how.data_folder);
  declare_json(flags, json);
  flags.parse();

  Games& games = options.games();
  const std::string& path = options.path;
  const LoadedGame own = options.game_of(LogReader(path));
  const LoadedGame game = how.data_folder.empty() ? own : load_game(own.kit(), how.data_folder);
  if (!how.data_folder.empty()) how.other_data = &game;
  if (!can_reread(path))
    fail("{}: view needs a file, which it reads more than once", input_name(path));
  OutputFile file(output.path, output.overwrite());
  const Report report = verify_in_worker(path, games, how);
  if (report.verdict == Verdict::unreadable) throw Error(report.summary);
  return supervised(games.workers(), [&] {
    file.write(make_page(run_data(game, redacted(report, {games.command()}))));
    file.commit();
    if (report.verdict != Verdict::match) message(fmt::format("{}: {}", path, report.summary));
    if (json) print_json(Object{{"file", output.path}, {"verdict", report.verdict}});
    if (!json && output.path != "-") print_line(output.path + ": written; open it in a browser");
    return report.exit_code({});
  });
}

}  // namespace cairn::cli
