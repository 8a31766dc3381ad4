#include "harness/cli/against_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/coverage_options.hpp"
#include "harness/cli/report_file.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/replay/corpus.hpp"
#include "harness/shards/merge.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/hash.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

namespace {

void print_report(const Report& report, Exit exit, const Required& required, bool lists_checks) {
  const std::string text = to_text(report, required, lists_checks);
  if (report.verdict == Verdict::unreadable) return message(trim(text));
  const std::size_t headline = text.find('\n');
  print(text.substr(0, headline), exit == Exit::ok        ? Colour::none
                                  : exit == Exit::finding ? Colour::red
                                                          : Colour::yellow);
  print(text.substr(headline));
}

}  // namespace

Exit replay(Flags& flags, const Kits& kits) {
  std::vector<std::string> paths;
  Verification how;
  RunChoice choice;
  std::string update = "none";

  std::optional<std::string> economy;
  std::string junit;
  Shard shard;
  bool no_invariants = false;
  bool no_own_checks = false;
  bool json = false;
  flags.many("PATH", "", "Logs, and folders of them", paths);
  flags.require("PATH");
  flags.flag("--no-invariants", no_invariants, "Only compare");
  declare_own_checks(flags, no_own_checks);

  flags.flag("--deep", how.deep, "Add the fuzzer's determinism checks");
  RequireOptions require(flags, Command::replay);
  declare_pack(flags, choice);
  declare_economy(flags, economy);
  flags.choice("--update", {"state", "loot"}, "Accept today's hashes, or today's loot too", update);
  flags.flag("--force", how.force, "Update even if actions are newly rejected");
  AgainstOptions against(flags);
  flags.flag("--current-pack", against.terms.own_packs,
             "Use the pack that the game has today instead of each log's");
  flags.exclude("--current-pack", {"--data"});
  flags.exclude("--update", {"--against", "--loot-only"});
  declare_junit(flags, junit);
  GamesOptions options(flags, kits, /*parallel=*/true);
  CoverageOptions covering(flags, /*is_on_by_default=*/false);
  declare_shard(flags, shard);
  declare_json(flags, json);
  flags.parse();

  const std::vector<std::string> files = expand_folders(paths, ".cairn");
  covering.apply(options);
  Games& games = options.games();
  std::optional<Firsts> firsts;
  if (covering.is_on()) {
    covering.check(games.kit(game_named_in(files)));
    firsts.emplace();
  }
  if (economy) games.use_economy(*economy);
  how.against = against.games(games);
  how.terms = against.terms;
  // A command that does not work is told once, and is no verdict on any log.
  how.required =
      require.read(games.launch().is_given() ? Kits{games.kit(game_named_in(files))} : kits);
  if (how.against != nullptr) {
    how.against->kit(game_named_in(files));
    how.required.emplace_back(against_property);
  }
  if (no_invariants && contains(how.required, "invariants"))
    fail("--no-invariants skips what --require asks for");
  how.invariants = no_invariants   ? Invariants::none
                   : no_own_checks ? Invariants::of_goods
                                   : Invariants::all;
  how.deep = how.deep || std::ranges::any_of(how.required, is_determinism_check);
  how.update = from_value<Update>(update, "--update");
  how.data_folder = choice.data;
  std::optional<LoadedGame> other_data;
  if (!choice.data.empty())
    how.other_data = &other_data.emplace(load_other_data(games, choice, files));
  ReportFile junit_file(junit);

  const List parameters{std::to_string(hash_of(files)),
                        how.invariants,
                        how.terms.own_packs,
                        how.deep,
                        to_value(how.required),
                        how.update,
                        how.force,
                        flags.given(against_flags),
                        games.command() + flags.given({"--economy"}),
                        other_data ? fingerprint(other_data->pack()) : ""};
  Value opening = report_opening("replay", parameters, shard);
  opening.set("required", to_value(how.required));
  if (json) print_json_opening(opening, "results");
  const bool several = shard.share_of(files.size()) > 1;
  const Redaction redaction{games.command(), against.command()};
  CorpusTally tally(how.required, junit.empty() ? std::nullopt : std::optional(redaction));
  verify_all(files, shard, games, how, [&](const Report& report, double done) {
    const Exit exit = tally.add(report);
    json ? print_data((tally.count() == 1 ? "\n" : ",\n") + to_json(to_value(report)))
         : print_report(several ? tally.abridged(report) : report, exit, how.required,
                        require.lists_all);
    if (firsts) firsts->catch_up();
    show_progress(done, counted(tally.count(), "log"));
  });
  const std::optional<Coverage> coverage =
      firsts ? covering.collect(games.kit(game_named_in(files)), *firsts, games.workers())
             : std::nullopt;
  if (json)
    print_data(fmt::format(
        "\n],{}\"exit_code\":{}}}\n",
        coverage ? fmt::format(R"("coverage":{},)", to_json(coverage->to_json({}))) : "",
        static_cast<int>(tally.exit(shard))));
  if (!json && several) print(tally.text(require.lists_all));
  if (!json && coverage) print(to_text(coverage->to_lines({})));
  junit_file.write([&] { return tally.junit(); });
  return tally.exit(shard);
}

}  // namespace cairn::cli
