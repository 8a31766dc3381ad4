#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/fuzz/log_folder.hpp"
#include "harness/replay/corpus.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit accept(Flags& flags, const Kits& kits) {
  std::vector<std::string> paths;
  std::string corpus = "replays";
  std::optional<std::string> economy;
  RunChoice choice;
  Verification how{.update = Update::loot, .force = true, .accepts = true};
  bool json = false;
  flags.many("FINDING", "", "Logs whose bugs are mended, and folders of them", paths);
  flags.require("FINDING");
  flags.text("--to", "DIR", "The corpus that they move to (default replays)", corpus);
  flags.flag("--fix-is-earlier", how.fix_is_earlier,
             "The fix rejects an action before the last, and so the rest too");
  declare_pack(flags, choice);
  declare_economy(flags, economy);
  GamesOptions options(flags, kits, /*parallel=*/true);
  declare_json(flags, json);
  flags.parse();

  const std::vector<std::string> files = expand_folders(paths, ".cairn");
  Games& games = options.games();
  if (economy) games.use_economy(*economy);
  if (games.launch().is_given()) games.kit(game_named_in(files));
  how.data_folder = choice.data;
  std::optional<LoadedGame> other_data;
  if (!choice.data.empty())
    how.other_data = &other_data.emplace(load_other_data(games, choice, files));
  make_folder(corpus);
  Exit exit = Exit::ok;
  List results;
  verify_all(files, {}, games, how, [&](const Report& report, double /*done*/) {
    const Exit own = report.exit_code({});
    exit = worse(exit, own == Exit::ok && !report.updated ? Exit::cannot : own);
    const std::string test = report.updated ? LogFolder(corpus).move_in(report.file) : "";
    results.push_back(to_value(report));
    results.back().set("test", test);
    if (json) return;
    report.updated
        ? print_line(fmt::format("{}: now {}; {}", report.file, test,
                                 report.summary.substr(0, report.summary.find(", and has"))))
        : print(to_text(report));
  });
  if (json) print_json(Object{{"results", results}, {"exit_code", exit}});
  return exit;
}

}  // namespace cairn::cli
