#include "harness/fuzz/advice.hpp"

#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr double share_of_late_runs = 1.0 / 3;
constexpr std::int64_t least_runs_to_level_off = 1'000;

struct Latest {
  std::string what;
  std::int64_t run = 0;
};

Latest latest_in(const Firsts& firsts) {
  Latest latest;
  for (const auto& [what, names] : firsts.by_what()) {
    for (const auto& [name, when] : names) {
      if (when.run > latest.run)
        latest = {what.starts_with(ran_key) ? "the line " + name.substr(name.rfind('/') + 1)
                                            : fmt::format("{} among {}", quote(name), what),
                  when.run};
    }
  }
  return latest;
}

std::string way_in(const Kit& kit) {
  return kit.bots ? "record a run that gets there, and give it to --from"
                  : "offer `choices` or a bot (`suggest`) that gets there, or give --from a "
                    "recorded run that does";
}

std::string best_step(const FuzzReport& report, const LoadedGame& game, bool is_climbing,
                      const std::optional<Coverage>& coverage) {
  const Kit& kit = game.kit();
  const Bookkeeping books = game.rules().bookkeeping();
  const GameInfo& info = game.info();
  if (!books.holdings && kit.checks.empty() && !game.format_checks().make)
    return "offer `holdings`: without them, no duplication or loss can be seen";
  if (books.holdings && !books.ledger && !kit.economy)
    return "run `cairn economy`, or offer a `ledger`: without either, goods may come from nowhere "
           "unseen";
  if (is_climbing)
    return fmt::format("search for longer: --time {:.0f}", std::max(60.0, 4 * report.seconds));
  for (const Verb& verb : std::span(info.verbs).first(own_verbs(info))) {
    if (!report.events.accepted.contains(verb.name))
      return fmt::format("{} was never accepted: {}", verb.name, way_in(kit));
  }
  for (const auto& [situation, times] : report.reached) {
    if (times == 0) return fmt::format("{} was never reached: {}", situation, way_in(kit));
  }
  const std::vector<IdleFunction> idle =
      coverage ? coverage->never_ran(report.reach.kinds) : std::vector<IdleFunction>();
  if (!idle.empty() && idle.front().touches_goods)
    return fmt::format("{} never ran: add a verb that calls it; or {}", idle.front().name,
                       way_in(kit));
  if (const auto untouched = report.reach.untouched_holders(); !untouched.empty())
    return fmt::format("{} was never touched: {}", untouched.front(), way_in(kit));
  if (!coverage && !kit.coverage_needs.empty() && kit.planner == nullptr)
    return "to see what never ran, " + kit.coverage_needs;
  if (const CheckResult* restore = find_by(report.checks, &CheckResult::name, "same_after_restore");
      restore != nullptr && restore->remedy.starts_with("offer"))
    return "offer `save` and `load`, with which the search goes far deeper";
  if (!game.rules().edge().is_declared())
    return "if the game stores goods, wrap its store in `fallible` and declare `restart`: crashes "
           "and races were not tried";
  return "keep this campaign in CI, with --keep DIR and another seed each time";
}

}  // namespace

Lines advice_for(const FuzzReport& report, const LoadedGame& game, const Firsts& firsts,
                 const std::optional<Coverage>& coverage) {
  const Latest latest = latest_in(firsts);
  const bool is_late =
      static_cast<double>(latest.run) > (1 - share_of_late_runs) * static_cast<double>(report.runs);
  const bool is_short = report.runs < least_runs_to_level_off;
  return {{"news", fmt::format("{}{}",
                               is_late    ? "still coming"
                               : is_short ? "too few runs to tell"
                                          : "levelled off",
                               latest.run == 0
                                   ? ""
                                   : fmt::format(": the last was {}, in run {} of {}", latest.what,
                                                 std::min(latest.run, report.runs), report.runs))},
          {"advice", best_step(report, game, is_late || is_short, coverage)}};
}

}  // namespace cairn
