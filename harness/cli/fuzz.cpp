#include <filesystem>

#include "harness/cli/commands.hpp"
#include "harness/replay/describe.hpp"
#include "harness/replay/junit.hpp"
#include "harness/replay/report.hpp"
#include "harness/work/merge.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

constexpr double default_time_s = 45;

std::string failure_text(const Failure& failure, const Games& games) {
  Lines lines;
  for (const std::string_view line : split(failure.detail, '\n'))
    lines.push_back({lines.empty() ? "broken" : "stderr", std::string(line)});
  if (failure.log.empty()) {
    lines.push_back({"log", "none: the failure did not show itself again"});
  } else {
    lines.push_back(
        {"log", fmt::format("{} ({}, shrunk from {})", failure.log,
                            counted(failure.actions, "action"), failure.unshrunk_actions)});
    lines.push_back(
        {"next", fmt::format("cairn replay {}{}", shell_word(failure.log), games.flags())});
  }
  return to_text(lines);
}

void print_report(const FuzzReport& report, const std::string& origin, const Games& games) {
  if (report.failures.empty()) {
    for (const auto& [situation, times] : report.reached) {
      print_line(fmt::format("{:>10}  {}", times > 0 ? std::to_string(times) : "never", situation),
                 times > 0 ? Colour::none : Colour::yellow);
    }
  }
  for (const auto& [check, why] : report.skipped)
    print_line(fmt::format("skipped {}: {}", check, why), Colour::yellow);
  for (const Failure& failure : report.failures) {
    print_line(fmt::format("{}: failed in {}, first in run {}", failure.property,
                           counted(failure.failing_runs, "run"), failure.run),
               Colour::red);
    print(failure_text(failure, games));
  }
  print_line(fmt::format("{}{}, {}, {} ({})", report.interrupted ? "interrupted after " : "",
                         counted(report.runs, "run"), counted(report.ticks, "tick"),
                         counted(std::ssize(report.failures), "failure"), origin));
}

std::string junit_of(const FuzzReport& report, bool require_situations, const Games& games) {
  std::vector<TestCase> cases;
  for (const Failure& failure : report.failures) {
    cases.push_back({failure.property, TestCase::Outcome::failure,
                     std::string(split(failure.detail, '\n').front()),
                     failure_text(failure, games)});
  }
  if (cases.empty()) cases.push_back({"no invariant is broken"});
  for (const auto& [situation, times] : report.reached) {
    if (require_situations)
      cases.push_back({"reaches " + situation,
                       times > 0 ? TestCase::Outcome::passed : TestCase::Outcome::error,
                       "never reached"});
  }
  return to_junit("cairn fuzz", cases);
}

}  // namespace

Exit fuzz(Flags& flags, const Kits& kits) {
  RunChoice choice;
  Campaign campaign;
  std::string generator = "plans";
  std::string required;
  std::string junit;
  bool json = false;
  declare_seed(flags, choice.seed);
  flags.whole("--runs", "Play this many runs", campaign.runs, 1, std::int64_t{1} << 50);
  flags.real("--time", "SECONDS", "Search for this long (with neither: --time 45 --first)",
             campaign.time_s, 0.001);
  flags.flag("--first", campaign.stop_at_first, "Stop at the first finding");
  flags.text("--out", "DIR", "Where failing logs go (default findings)", campaign.folder);
  flags.real("--shrink-time", "SECONDS", "At most, for each finding (default 20)",
             campaign.shrink_time_s, 0);
  flags.text("--require", "situations", "Fail if a situation is never reached", required);
  flags.text("--generator", "plans|uniform", "uniform is a baseline of random actions", generator);
  declare_junit(flags, junit);
  declare_pack(flags, choice);
  SetupOptions setup(flags);
  GamesOptions options(flags, kits, /*parallel=*/true);
  declare_shard(flags, campaign.shard);
  declare_json(flags, json);
  flags.parse();
  if (generator != "plans" && generator != "uniform")
    fail("--generator: {}", unknown_name("generator", generator, {"plans", "uniform"}));
  if (!required.empty() && required != "situations")
    fail("--require: {}", unknown_name("check", required, {"situations"}));
  if (campaign.shard.count > 1 && !choice.seed)
    fail("--shard needs --seed, the same for every shard");
  if (!campaign.runs && !campaign.time_s)
    std::tie(campaign.time_s, campaign.stop_at_first) = std::pair(default_time_s, true);

  Games& games = options.games();
  campaign.crew = games.crew();
  const Subject subject = load_subject(games.kit(choice.game), choice.data);
  mention_warnings(subject.kit(), subject.pack(), choice.data);
  if (std::error_code ignored; std::filesystem::is_regular_file(campaign.folder, ignored))
    fail("--out {}: it is a file, not a folder", quote(campaign.folder));
  std::optional<OutputFile> junit_file;
  if (!junit.empty()) junit_file.emplace(junit, Overwrite::yes);
  const PlannedRuns planned{subject,
                            generator == "plans" ? planner_for(subject.kit()) : uniform_planner(),
                            given_or_random(choice.seed, 64), setup.setup(),
                            choice.data.empty() && !setup.has_assignments()};
  const Interruption interruption;
  const FuzzReport report =
      run_campaign(planned, campaign, [](const FuzzReport& so_far, double done) {
        show_progress(done, fmt::format("{}, {}", counted(so_far.runs, "run"),
                                        counted(std::ssize(so_far.failures), "failure")));
      });

  const std::string pack = fingerprint(subject.pack());
  const Value origin =
      Object{{"game", subject.info().game},
             {"seed", to_value(planned.seed)},
             {"pack", pack},
             {"generated_packs", planned.make_worlds && !planned.planner.knob_limits().empty()},
             {"setup", planned.setup},
             {"generator", generator},
             {"require_situations", !required.empty()}};
  Value document = report_opening(
      "fuzz",
      List{origin, to_value(campaign.runs), to_value(campaign.time_s), campaign.stop_at_first},
      campaign.shard);
  document.set_all(origin);
  const Exit exit = close_fuzz_report(document, report);
  json
      ? print_json(document)
      : print_report(
            report, describe_origin(subject.info().game, planned.seed, pack, planned.setup), games);
  if (exit == Exit::cannot)
    message("cairn: a situation was never reached, so some invariant was never at risk");
  if (junit_file) junit_file->write(junit_of(report, !required.empty(), games));
  if (junit_file) junit_file->commit();
  return exit;
}

}  // namespace cairn::cli
