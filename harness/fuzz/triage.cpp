#include "harness/fuzz/triage.hpp"

#include <numeric>

#include "harness/explore/shortcuts/shortcuts.hpp"
#include "harness/shrink/gist.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

WorkerOptions until(const Deadline& deadline, WorkerOptions workers) {
  workers.deadline = deadline;
  return workers;
}

}  // namespace

Triage::Triage(const PlannedRuns& planned, const Campaign& campaign, const Deadline& deadline,
               FuzzReport& report)
    : planned_(planned),
      campaign_(campaign),
      deadline_(deadline),
      report_(report),
      folder_(campaign.folder),
      causes_(campaign.goal().known) {
  for (const auto& [log, cause, still_fails] : campaign.set_aside)
    report.known.push_back({log, cause.property, cause.name, still_fails});
}

void Triage::take(BatchResult& played, const Batch& batch) {
  for (FailedRun& failed : played.failed) {
    if (!campaign_.has_found_enough(report_)) take(std::move(failed), batch);
  }
  for (const auto& [cause, times] : played.met) count(cause, times, is_the_gist_of);
}

void Triage::take(FailedRun failed, const Batch& batch) {
  if (count(failed.result.whole_cause(), 1, explains)) return;
  Goal goal = campaign_.goal();
  goal.known = all_but(failed.result.whole_cause(), failed.result.past);
  if (campaign_.tells_causes_apart() && report_.error.empty())
    failed.narrow_down(planned_.game.kit(), goal, until(deadline_, campaign_.workers));
  const Cause cause = causes_.emplace_back(failed.result.whole_cause());
  if (count(cause, 1, is_the_gist_of)) return;
  Failure& failure =
      report_.failures.emplace_back(Failure{.property = cause.property,
                                            .run = failed.run,
                                            .failing_runs = 1,
                                            .unshrunk_actions = failed.first_actions,
                                            .seconds = deadline_.elapsed_s(),
                                            .strategy = std::string(name_of(failed.strategy)),
                                            .checks = failed.result.checks});
  found_.push_back({failed.counterexample(goal), batch});
  save(found_.back().run, failure, "-unshrunk");
  failure.unshrunk_log = failure.log;
}

bool Triage::count_as_known(const Cause& cause, std::int64_t times, Explains explains_it) {
  for (std::size_t i = 0; i < campaign_.set_aside.size(); ++i) {
    if (!campaign_.set_aside[i].still_fails || !explains_it(campaign_.set_aside[i].cause, cause))
      continue;
    report_.known[i].times += times;
    return true;
  }
  return false;
}

// False if it is neither set aside nor found.
bool Triage::count(const Cause& cause, std::int64_t times, Explains explains_it) {
  if (count_as_known(cause, times, explains_it)) return true;
  const auto same = std::ranges::find_if(report_.failures, [&](const Failure& failure) {
    return explains_it(failure.whole_cause(), cause);
  });
  if (same != report_.failures.end()) same->failing_runs += times;
  return same != report_.failures.end();
}

std::vector<Cause> Triage::all_but(const Cause& cause, std::vector<Cause> past) const {
  std::ranges::copy_if(causes_, std::back_inserter(past),
                       [&](const Cause& other) { return !explains(other, cause); });
  return past;
}

void Triage::finish() {
  std::vector<std::size_t> order(found_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return report_.failures[i].particulars(); });
  const std::vector<Failure> all = std::exchange(report_.failures, {});
  std::set<std::string> logs;
  for (const std::size_t i : order) {
    Failure failure = all[i];
    logs.insert(failure.log);
    try {
      if (report_.find_failure(failure.whole_cause()) == nullptr)
        shrink_finding(failure, found_[i]);
    } catch (const Error& error) {  // The game may have gone for good.
      failure.cut_short = true;
      if (report_.error.empty()) report_.error = error.what();
    }
    logs.insert(failure.log);
    // Unless it has ended the search early, what turns out to be known fails nothing.
    if ((campaign_.stop_at_first && !deadline_.passed()) ||
        !count_as_known(failure.whole_cause(), failure.failing_runs, is_the_gist_of))
      report_.add(failure);
  }
  report_.merge_failures();
  for (Failure& failure : report_.failures) {
    logs.erase(failure.log);
    if (failure.unshrunk_log != failure.log) failure.unshrunk_log.clear();
    record(report_.checks, std::exchange(failure.checks, {}));
  }
  for (const std::string& log : logs) folder_.take_back(log);
}

// What earlier runs left in the process may be the cause, which the determinism checks show.
std::optional<Counterexample> Triage::reproduce(const Counterexample& found,
                                                const Deadline& deadline) const {
  const LoadedGame game(planned_.game.kit(), found.test.pack);
  for (int tries = 0; tries < most_plays_for_chance && found.failure.property != "hang"; ++tries) {
    // Another cause may explain its symptom, which has more to it than its gist.
    Goal goal = found.goal();
    goal.known = found.past;
    if (tries == 1 && !found.deep) goal.deep.emplace();
    const auto result = run_test(scripted_test(game, found.test.start, found.test.script, goal),
                                 until(deadline, campaign_.workers));
    if (!result) return found;
    if (!result->failure) continue;
    goal.known = all_but(result->whole_cause(), found.past);
    return Counterexample::of(found.test.pack, found.test.start, *result, goal);
  }
  return found.failure.property == "hang" ? std::optional(found) : std::nullopt;
}

void Triage::shrink_finding(Failure& failure, const Found& found) {
  const Deadline deadline(campaign_.shrink_time_s);
  failure.cut_short = deadline.passed();
  if (failure.cut_short) return;
  auto again = reproduce(found.run, deadline);
  failure.reproduced = again.has_value();
  if (!again) return;
  const Kit& kit = planned_.game.kit();
  const Simplify plan =
      found.batch.explores || kit.is_child
          ? explore::shortcuts_for(kit, *again, {}, until(deadline, campaign_.workers))
          : [&](Counterexample& best, const TryTest& try_test) {
              planned_.simplify(failure.run, found.batch.first_run, best, try_test);
            };
  Counterexample small = shrink(kit, *again, {}, campaign_.workers, deadline, Seeds::any, plan);
  failure.cut_short = deadline.passed();
  if (!Interruption::asked()) keep_to_the_gist(kit, small, campaign_.workers);
  const Failure unshrunk = failure;
  save(small, failure, "");
  if (failure.log.empty() && !unshrunk.log.empty()) failure = unshrunk;
}

void Triage::save(const Counterexample& found, Failure& failure, std::string_view suffix,
                  Guard guard) {
  const Cause cause = found.whole_cause();
  std::tie(failure.property, failure.cause, failure.symptom) =
      std::tie(cause.property, cause.name, cause.symptom);
  failure.detail = found.failure.detail;
  failure.lines = to_lines(found, planned_.game.info());
  failure.seed = found.test.start.seed;
  failure.actions = std::ssize(found.test.script.actions);
  if (found.test.pack == planned_.game.pack()) guard.data = campaign_.data;
  const std::string stem =
      fmt::format("{}-{}-{}", stem_for(failure.property), planned_.seed, failure.run);
  try {
    failure.log = folder_.store(
        stem, suffix, log_of(planned_.game.kit(), found, campaign_.workers, std::move(guard)));
    failure.unsaved.clear();
  } catch (const Error& error) {
    failure.log.clear();
    failure.unsaved = error.what();
  }
}

}  // namespace cairn
