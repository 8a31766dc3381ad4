#include <filesystem>

#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/odds_text.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/odds/observed.hpp"
#include "harness/odds/verify_odds.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

Exit show_observed(const std::vector<std::string>& paths, const Kits& kits,
                   const Required& required, bool lists_checks, bool json) {
  ObservedDrops observed(kits);
  Exit exit = Exit::ok;
  for (const std::string& file : expand_folders(paths, ".cairn")) {
    try {
      LogReader log(file);
      observed.read(log);
      exit = worse(exit, ending_of(log));
    } catch (const Error&) {
      exit = worse(exit, report_exception());
    }
  }
  if (observed.drops_too_large() > 0)
    message(
        fmt::format("{} were past the limit of exact computation, and are tested for rarity only",
                    counted(observed.drops_too_large(), "drop")));
  if (observed.repeated_seeds() > 0)
    message(fmt::format("{} had the seed of an earlier one, and so its draws, which count once",
                        counted(observed.repeated_seeds(), "log")));
  const std::vector<SeenRate> rates = observed.rates();
  if (observed.drops_by_source().empty() && rates.empty())
    fail("nothing to check: these logs hold no drop from a table");
  const OddsFit fit = observed.fit();
  Checks checks = observed.checks();

  complete(checks, Command::odds, required);
  if (!unmet(checks, required).empty()) exit = worse(exit, Exit::cannot);
  if (json) {
    Value report = to_value(fit);
    report.set("rates", to_value(rates));
    report.set("checks", to_value(checks));
    report.set("drops", to_value(observed.drops_by_source()));
    print_json(report);
  } else {
    for (const auto& [source, drops] : observed.drops_by_source())
      print_line(fmt::format("{:>9}  drops from {}", drops, source));
    for (const SeenRate& rate : rates)
      print_line(to_text(rate), rate.fits ? Colour::none : Colour::red);
    if (fit.judged > 0 || !fit.fits) print_fit(fit);
    print(to_text(to_lines(checks, required, check_detail(lists_checks, !fit.fits))));
  }
  return worse(exit, fit.fits ? Exit::ok : Exit::finding);
}

Exit show_changes(TablesOptions& options, const std::string& baseline, const std::string& table,
                  bool markdown, bool json) {
  const ChosenTables chosen = options.load();
  const auto& after = chosen.tables;
  const Files old_pack = std::filesystem::is_regular_file(baseline)
                             ? LogReader(baseline).header().pack
                             : read_pack_folder(baseline, chosen.kit.pack_files);
  OddsChanges changes = compare_odds(*load_tables(chosen.kit, old_pack, baseline), *after,
                                     chosen.conditions, !options.level_given());
  if (!table.empty()) after->model(chosen.conditions).tables.require("table", table);
  std::erase_if(changes.changes,
                [&](const OddsChange& change) { return !table.empty() && change.table != table; });
  Value report = chosen.origin();
  report.set("baseline_pack", fingerprint(old_pack));
  report.set_all(to_value(changes));
  if (!json && !markdown)
    print_line(fmt::format("from pack {} to {}{}", fingerprint(old_pack), chosen.origin_text(),
                           options.level_given() ? "" : ", and at every higher level"));
  json ? print_json(report) : print_changes(changes, markdown);
  return Exit::ok;
}

Exit show_table(TablesOptions& options, const std::string& table, std::optional<std::int64_t> drops,
                std::optional<Seed> given_seed, bool json) {
  const ChosenTables chosen = options.load();
  const auto& tables = chosen.tables;
  const TableOdds odds = table_odds(*tables, table, chosen.conditions);
  Value report = chosen.origin();
  report.set_all(to_value(odds));
  if (!json) print_line(fmt::format("{} ({})", table, chosen.origin_text()));
  if (!json) print_odds(odds);
  OddsFit fit;
  if (drops) {
    const Seed seed = given_or_random(given_seed, 64);
    fit = verify_odds(*tables, table, chosen.conditions, *drops, seed);
    report.set_all(
        Object{{"seed", to_value(seed)}, {"verified_drops", *drops}, {"verify", to_value(fit)}});
    if (!json) print(fmt::format("\n{} from seed {}\n", counted(*drops, "real drop"), seed));
    if (!json) print_fit(fit);
  }
  if (json) print_json(report);
  return !fit.fits ? Exit::finding : drops && fit.judged == 0 ? Exit::cannot : Exit::ok;
}

}  // namespace

Exit odds(Flags& flags, const Kits& kits) {
  std::string table;
  std::optional<std::int64_t> drops;
  std::optional<Seed> seed;
  std::string baseline;
  std::vector<std::string> observed;
  bool markdown = false;
  bool json = false;
  flags.text("TABLE", "", "The table", table);
  TablesOptions options(flags, kits);
  flags.whole("--verify", "Test this many real drops against the odds", drops, 1, 10'000'000'000);
  declare_seed(flags, seed);
  flags.text("--baseline", "DIR|LOG", "Show the odds that differ between that pack and this one",
             baseline);
  flags.flag("--markdown", markdown, "With --baseline: as a table for a pull request");
  flags.many("--observed", "PATH...", "Test the drops in these logs against their packs", observed);
  RequireOptions require(flags, Command::odds);
  declare_json(flags, json);
  flags.exclude("--baseline", {"--verify"});
  flags.exclude("--markdown", {"--json"});
  flags.exclude("--observed", {"TABLE", "--baseline", "--verify", "--data", "--level", "--boost"});
  flags.parse();

  if (markdown && baseline.empty()) fail("--markdown needs --baseline");
  if (!observed.empty())
    return show_observed(observed, kits, require.read(kits), require.lists_all, json);
  if (!require.read(kits).empty()) fail("--require needs --observed");
  if (!baseline.empty()) return show_changes(options, baseline, table, markdown, json);
  if (table.empty()) fail("odds needs a TABLE, --baseline or --observed. See `cairn odds --help`.");
  return show_table(options, table, drops, seed, json);
}

}  // namespace cairn::cli
