#include "harness/cli/campaign_options.hpp"

#include <filesystem>

#include "harness/checks/casting.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

constexpr double slow_start_s = 0.5;

}  // namespace

CampaignOptions::CampaignOptions(Flags& flags, const Kits& kits, Campaign defaults,
                                 const std::string& without_limits)
    : GamesOptions(flags, kits, /*parallel=*/true),
      campaign(std::move(defaults)),
      flags_(flags),
      setup_(flags, kits) {
  declare_pack(flags, choice);
  declare_seed(flags, choice.seed);
  flags.whole("--runs", "Play this many runs", campaign.runs, 1, std::int64_t{1} << 50);
  flags.real("--time", "SECONDS",
             fmt::format("Search for this long (with neither: {})", without_limits),
             campaign.time_s, 0.001);
  flags.text("--out", "DIR", fmt::format("Where logs go (default {})", campaign.folder),
             campaign.folder);
  declare_known(flags, known_);
  flags.real("--shrink-time", "SECONDS", "At most, for each finding (default 20)",
             campaign.shrink_time_s, 0);
  flags.whole("--ticks", "Play planned runs for this long, and explore no further", ticks, 1,
              10'000'000);
  flags.many("--from", "PATH", "Explore from any tick of these logs, or folders of logs", from_);
  flags.text("--keep", "DIR",
             "Go on from the runs in this folder, and add those that reach something new", keep_);
  flags.flag("--no-bots", no_bots, "Use neither the game's bots nor its planner");
  flags.many("--strategies", "NAMES", "Search only in these ways, or with -NAME in all others",
             strategies_);
  declare_own_checks(flags, no_own_checks);
}

const LoadedGame& CampaignOptions::load(const std::optional<std::string>& economy) {
  const Deadline start_clock(0);
  const Kit& kit = games().kit(choice.game);
  // With --runs, nothing may depend on the speed of the machine.
  campaign.starts_slowly = kit.is_child && !campaign.runs && start_clock.elapsed_s() > slow_start_s;
  if (economy) games().use_economy(*economy);
  game_ = load_game(economy ? games().with_economy(kit, *economy) : kit, choice.data);
  if (economy && !game_->rules().bookkeeping().holdings)
    fail(R"(an economy needs a game that gives its "holdings", and {} does not)", quote(kit.name));
  mention_warnings(game_->kit(), game_->pack(), choice.data);
  std::error_code ignored;
  if (std::filesystem::is_regular_file(campaign.folder, ignored))
    fail("--out {}: it is a file, not a folder", quote(campaign.folder));
  known_ = known_or_default(known_);
  if (std::filesystem::equivalent(known_, campaign.folder, ignored))
    fail("--out {}: what is found there would be known to the next campaign; name another folder",
         quote(campaign.folder));
  return *game_;
}

const PlannedRuns& CampaignOptions::plan() {
  const LoadedGame& game = *game_;
  campaign.workers = games().workers();
  campaign.data = choice.data;
  campaign.strategies = Strategies(strategies_);
  if (no_bots || !game.kit().bots) campaign.strategies.leave_out(Strategy::bots);
  if (game.kit().constants.empty()) campaign.strategies.leave_out(Strategy::constants);
  // An economy is learned from actions that are played whole.
  if (!game.rules().edge().is_declared() || (game.kit().economy && game.kit().economy->is_open())) {
    campaign.strategies.leave_out(Strategy::faults);
    campaign.strategies.leave_out(Strategy::chaos);
  }
  campaign.invariants = no_own_checks ? Invariants::of_goods : Invariants::all;
  if (!campaign.explores && !(from_.empty() && keep_.empty()))
    fail("--from and --keep are for the explorer, which --generator uniform leaves out");
  campaign.set_aside = read_set_aside(known_, game.info().game, games());
  campaign.cast = find_cast(game, setup_.setup(), campaign.workers);
  PlannedRuns& planned = planned_.emplace(
      PlannedRuns{game,
                  campaign.explores ? planner_for(game, campaign.cast, !no_bots)
                                    : uniform_planner(game, campaign.cast),
                  given_or_random(choice.seed, 64), setup_.setup(), choice.data.empty(), ticks});
  if (setup_.has_assignments() && planned.has_worlds() &&
      !planned.setup_fits_its_worlds(campaign.workers)) {
    planned.make_worlds = false;
    message(
        "cairn: what --set gives does not fit generated worlds, so every run has the game's own "
        "pack");
  }
  return planned;
}

CampaignResult CampaignOptions::run(const std::function<void(const FuzzReport&)>& on_progress) {
  return run_campaign(
      *planned_, campaign, KnownRuns(*game_, from_, keep_),
      [&](const FuzzReport& so_far, double done) {
        if (on_progress) on_progress(so_far);
        show_progress(
            done,
            fmt::format("{}, {}/{} verbs, {}, last new in run {}, {}", counted(so_far.runs, "run"),
                        so_far.events.accepted.size(), own_verbs(game_->info()),
                        counted(std::ssize(so_far.reach.kinds), "kind"), so_far.reach.last_new_run,
                        counted(std::ssize(so_far.failures), "failure")));
      });
}

std::string CampaignOptions::origin() const {
  return describe_origin(game_->info().game, planned_->seed, fingerprint(game_->pack()),
                         planned_->setup);
}

SuggestedFlags CampaignOptions::suggested() {
  return {games().flags(),
          fmt::format(" --seed {}{}", planned_->seed,
                      flags_.given({"--game", "--data", "--set", "--ticks", "--no-bots",
                                    "--no-own-checks", "--strategies", "--known"}))};
}

}  // namespace cairn::cli
