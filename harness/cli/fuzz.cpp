#include "harness/cli/against_options.hpp"
#include "harness/cli/campaign_options.hpp"
#include "harness/cli/commands.hpp"
#include "harness/cli/coverage_options.hpp"
#include "harness/cli/fuzz_text.hpp"
#include "harness/cli/report_file.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/fuzz/advice.hpp"
#include "harness/fuzz/markdown.hpp"
#include "harness/report/redaction.hpp"
#include "harness/shards/merge.hpp"
#include "harness/view/campaign_data.hpp"
#include "harness/view/page.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn::cli {

Exit fuzz(Flags& flags, const Kits& kits) {
  constexpr double default_time_s = 45;
  std::string generator = "plans";
  std::optional<std::string> economy;
  std::string junit;
  std::string markdown;
  std::string html;
  bool no_source = false;
  bool json = false;
  CampaignOptions options(flags, kits, {}, "--time 45 --first");
  Campaign& campaign = options.campaign;
  flags.flag("--first", campaign.stop_at_first, "Stop at the first finding");
  declare_economy(flags, economy);
  AgainstOptions against(flags);
  RequireOptions require(flags, Command::fuzz);
  flags.choice("--generator", {"plans", "uniform"}, "uniform is a baseline of random actions",
               generator);
  declare_junit(flags, junit);
  flags.text("--markdown", "FILE", "Also write a summary for a pull request", markdown);
  flags.text("--html", "FILE", "Also write a page that shows the campaign and each finding", html);
  flags.flag("--no-source", no_source, "Leave the game's source out of that page");
  CoverageOptions covering(flags, /*is_on_by_default=*/true);
  declare_shard(flags, campaign.shard);
  declare_json(flags, json);
  flags.parse();

  if (campaign.shard.count > 1 && !options.choice.seed)
    fail("--shard needs --seed, the same for every shard");
  if (!campaign.runs && !campaign.time_s)
    std::tie(campaign.time_s, campaign.stop_at_first) = std::pair(default_time_s, true);
  campaign.explores = generator == "plans";
  covering.apply(options);
  const LoadedGame& game = options.load(economy);
  covering.check(game.kit());
  Games& games = options.games();
  Required required = require.read({game.kit()});
  campaign.against = against.beside(game, games, /*own_packs=*/options.choice.data.empty());
  if (campaign.against != nullptr) required.emplace_back(against_property);
  ReportFile junit_file(junit);
  ReportFile markdown_file(markdown);
  ReportFile html_file(html);
  const PlannedRuns& planned = options.plan();
  const Interruption interruption;
  Firsts firsts;
  FuzzReport report = options.run([&](const FuzzReport& /*so_far*/) { firsts.catch_up(); }).report;
  const std::optional<Coverage> coverage = covering.collect(game.kit(), firsts, games.workers());

  const Value origin = Object{{"game", game.info().game},
                              {"seed", to_value(planned.seed)},
                              {"pack", fingerprint(game.pack())},
                              {"generated_packs", planned.has_worlds()},
                              {"setup", planned.setup},
                              {"generator", generator},
                              {"require_situations", contains(required, "situations")},
                              {"required", to_value(required)},
                              {"runs_asked", to_value(campaign.runs)}};
  Value document = report_opening(
      "fuzz",
      List{origin, to_value(campaign.runs), to_value(campaign.time_s), campaign.stop_at_first,
           to_value(options.ticks), options.no_bots, options.no_own_checks,
           flags.given(against_flags),
           flags.given({"--strategies", "--economy", "--known", "--no-coverage", "--cover"})},
      campaign.shard);
  document.set_all(origin);
  SuggestedFlags suggested = options.suggested();
  suggested.campaign +=
      flags.given({"--generator", "--shard", "--economy", "--no-coverage", "--cover"});
  suggested.against =
      flags.given(against_flags) +
      (campaign.against != nullptr && campaign.against->has_another_pack() ? " --current-pack"
                                                                           : "");
  const Exit exit = close_fuzz_report(document, report);
  document.set("players", to_value(campaign.cast.players));
  if (campaign.against != nullptr) document.set("unlike", to_value(campaign.against->unlike()));
  const bool is_clean = report.failures.empty() && campaign.shard.count == 1 && report.runs > 0;
  const Lines advice = is_clean ? advice_for(report, game, firsts, coverage) : Lines();
  if (is_clean && coverage) document.set("coverage", coverage->to_json(report.reach.kinds));
  const auto overview = [&](const SuggestedFlags& told) {
    Lines lines = reach_lines(report, game.info());
    if (is_clean && coverage)
      std::ranges::copy(coverage->to_lines(report.reach.kinds), std::back_inserter(lines));
    if (campaign.against != nullptr)
      std::ranges::copy(lockstep_lines(report, *campaign.against), std::back_inserter(lines));
    std::ranges::copy(known_lines(report, told), std::back_inserter(lines));
    return lines;
  };
  if (json) {
    print_json(document);
  } else {
    for (const Failure& failure : report.failures) print_failure(failure, suggested);
    Lines closing = to_lines(report.checks, required,
                             check_detail(require.lists_all, !report.failures.empty()));
    std::ranges::copy(advice, std::back_inserter(closing));
    print_reach(report, overview(suggested), closing, options.origin());
  }
  mention_shortfalls(report, exit);
  const Redaction redact{games.command(), against.command()};
  const SuggestedFlags redacted{redact(suggested.game), suggested.campaign,
                                redact(suggested.against)};
  junit_file.write([&] { return to_junit(report, required, redacted); });
  markdown_file.write([&] {
    Lines lines = overview(redacted);
    std::ranges::copy(advice, std::back_inserter(lines));
    return to_markdown(report, lines, required, redacted);
  });
  html_file.write([&] {
    Value data = campaign_data(report, firsts, game, games, redacted);
    data.set("advice", to_value(advice));
    if (coverage) data.set("coverage", coverage_data(*coverage, report, !no_source));
    data.set_all(Object{{"origin", options.origin()}, {"is_complete", exit != Exit::cannot}});
    return make_page(data);
  });
  return exit;
}

}  // namespace cairn::cli
