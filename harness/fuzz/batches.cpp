#include "harness/fuzz/batches.hpp"

#include "harness/explore/executor.hpp"
#include "harness/explore/generator/arguments.hpp"
#include "harness/process/firsts.hpp"
#include "harness/shrink/gist.hpp"
#include "harness/shrink/shrink.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

using explore::SearchReport;
using explore::StartPoint;

constexpr std::int64_t known_runs_per_batch = 24;
constexpr std::int64_t slow_batches_per_check = 3;  // In another process.
constexpr Tick most_explored_ticks = 20'000;
// Of an outside game's planned run that gets the determinism checks, in its first batch.
constexpr Tick least_checked_ticks = 64;

// What a crash costs the strategy that met it, in steps.
constexpr std::uint64_t steps_for_a_crash = 500;

void meet(BatchResult& batch, const Cause& cause, std::int64_t times) {
  const auto same = std::ranges::find_if(batch.met, [&](const Meeting& each) {
    return each.cause.property == cause.property && each.cause.name == cause.name;
  });
  (same != batch.met.end() ? *same : batch.met.emplace_back(Meeting{cause})).times += times;
}

struct Occasion {
  const Files& pack;
  const StartPoint& start;
  std::int64_t run;
  Strategy strategy;
};

// True if it has failed for a cause that is not known, and is now the batch's last failed run.
bool add_result(BatchResult& batch, std::span<const Cause> known, const Occasion& occasion,
                TestResult result) {
  const auto& [pack, start, run, strategy] = occasion;
  for (std::size_t i = 0; i < result.passed.size(); ++i) {
    if (result.passed[i] > 0) meet(batch, known[i], result.passed[i]);
  }
  batch.witnesses.hear(result, pack, start);
  FuzzReport one;
  std::tie(one.ticks, one.reached, one.events, one.compared) =
      std::tuple(result.steps, result.reached, result.events, result.compared);
  // A check fails only for a finding, which is settled later.
  for (const CheckResult& check : std::exchange(result.checks, {})) {
    const bool has_failed = check.status == CheckStatus::failed;
    if (has_failed) result.checks.emplace_back(check).judged = 0;
    has_failed ? record_held(one.checks, check.name, check.judged, check.group)
               : record(one.checks, check);
  }
  batch.report.add(one);
  if (!result.failure) return false;
  const Cause cause = result.whole_cause();
  const auto explains_it = [&](const Cause& each) { return explains(each, cause); };
  if (std::ranges::any_of(known, explains_it) ||
      std::ranges::any_of(batch.failed, [&](const FailedRun& earlier) {
        return explains_it(earlier.result.whole_cause());
      })) {
    meet(batch, cause, 1);
    return false;
  }
  FailedRun& failed = batch.failed.emplace_back();
  std::tie(failed.pack, failed.start, failed.run, failed.strategy) =
      std::tie(pack, start, run, strategy);
  failed.first_actions = std::ssize(result.script().actions);
  failed.result = std::move(result);
  return true;
}

bool has_found_enough(const BatchResult& batch, const Campaign& campaign) {
  return std::ranges::any_of(batch.failed, [&](const FailedRun& failed) {
    const Cause cause = failed.result.whole_cause();
    const auto is_its_gist = [&](const SetAside& known) {
      return known.still_fails && is_the_gist_of(known.cause, cause);
    };
    const bool is_settled = failed.is_narrowed_down || !cause.symptom || campaign.set_aside.empty();
    return Campaign::is_final(cause) || (campaign.stop_at_first && is_settled &&
                                         std::ranges::none_of(campaign.set_aside, is_its_gist));
  });
}

// A pause is too dear for every batch, and so is a faked clock for a runtime that hangs under it.
DeterminismOptions hasty_checks(const Batch& batch, const Kit& kit, const Campaign& campaign) {
  const std::int64_t first = kit.is_child ? 2 : 64;
  return {.thorough = false,
          .may_pause = batch.explores && !campaign.starts_slowly &&
                       (batch.place == first || batch.place == 32 * first),
          .may_fake_clock = campaign.starts_slowly
                                ? batch.first_run == 0
                                : std::popcount(static_cast<std::uint64_t>(batch.place)) <= 1,
          .hasty_rounds = batch.explores && kit.is_child && !campaign.starts_slowly ? 2U : 1U};
}

// An error, as when the game has gone for good, does not take what was found with it.
void keeping_findings(BatchResult& batch, const std::function<void()>& play) try {
  play();
} catch (const Error& error) {
  if (batch.failed.empty()) throw;
  batch.report.error = error.what();
}

class ExplorerBatch {
 public:
  ExplorerBatch(const BatchPlayer& player, const Batch& batch, explore::Corpus& corpus)
      : player_(player),
        planned_(player.planned),
        batch_(batch),
        corpus_(corpus),
        order_{planned_.game,
               planned_.seed,
               batch.first_run,
               batch.first_run + batch.runs,
               player.campaign.goal(),
               player.campaign.strategies,
               hasty_checks(batch, planned_.game.kit(), player.campaign)} {
    corpus.follows_code = player.campaign.strategies.has(Strategy::code);
    for (const Value& constant : planned_.game.kit().constants) {
      if (player.campaign.strategies.has(Strategy::constants))
        corpus.constants.at(constant.real() ? 0 : 1).push_back(constant);
    }
    order_.goal.most_ticks = planned_.ticks.value_or(most_explored_ticks);
    std::ranges::copy(corpus.causes, std::back_inserter(order_.goal.known));
    order_.fresh_test = [this](std::int64_t run) { return fresh_test(run); };
    order_.known_run = [this](std::int64_t run) {
      const std::int64_t turn = run - batch_.first_run;
      const auto place = static_cast<std::size_t>(batch_.place * known_runs_per_batch + turn);
      return turn < known_runs_per_batch && place < player_.known.size()
                 ? std::optional(player_.known.read(place))
                 : std::nullopt;
    };
    if (player.known.keeps())
      order_.keep = [this](const TestCase& test) { player_.known.keep(test); };
  }

  BatchResult play() {
    keeping_findings(result_, [&] { search(); });
    return std::move(result_);
  }

 private:
  void search() {
    for (JobResult job; order_.next_run < order_.end_run && !has_found_enough();) {
      // Only a further worker needs what the last has learned, and most batches have none.
      for (const Message& message : job.messages) corpus_.learn(message.as<SearchReport>().lessons);
      job = run_job(with_a_journal(player_.workers), [&](const SendMessage& send) {
        explore::search(corpus_, order_, [&](const SearchReport& report) { send(report); });
      });
      job.throw_error();
      SearchReport last;
      for (const Message& message : job.messages) {
        auto report = message.as<SearchReport>();
        last = {.start = report.start, .strategy = report.strategy};
        take(std::move(report));
      }
      if (job.cut_short) return;
      if (!job.failure) continue;
      if (last.start.pack == 0) fail("the game could not make a world: {}", to_text(*job.failure));
      last.runs = order_.next_run < order_.end_run ? 1 : 0;
      last.results = {TestResult::of(*job.failure)};
      last.results.front().steps = 1;  // The explorer has told of the earlier ones.
      last.after_a_load = !job.failure->hung;
      learn_of_a_crash(last);
      take(std::move(last));
    }
    const bool is_due =
        !player_.campaign.starts_slowly || batch_.place % slow_batches_per_check == 0;
    if (!has_found_enough() && !replayed_.empty() && is_due) check_elsewhere();
  }

  // A run that has had the determinism checks of one process.
  struct Replayed {
    LoadedGame game;
    StartPoint point;
    Start start;
    Script script;
    TestResult result;

    PlayedRun played() const { return {game, start, script, *result.trace}; }
  };

  bool has_found_enough() const { return cairn::has_found_enough(result_, player_.campaign); }

  Test fresh_test(std::int64_t run) const {
    const World world = planned_.world(run);
    Test test = planned_.test(run, planned_.game_in(world), world.setup, order_.goal);
    if (planned_.planner.get() != planned_.game.kit().planner) test.play = nullptr;
    return test;
  }

  LoadedGame game_of(const StartPoint& start) const {
    return {planned_.game.kit(), corpus_.pack(start.pack)};
  }

  void add(Strategy strategy, const StartPoint& start, TestResult result) {
    result.events.tables = {};  // These runs share draws, and are chosen for their luck.
    const Files& pack = corpus_.pack(start.pack);
    if (!result.tables.empty() && !planned_.states_odds_for(pack)) result.tables = {};
    if (!add_result(result_, order_.goal.known, {pack, start, order_.next_run - 1, strategy},
                    std::move(result)))
      return;
    FailedRun& failed = result_.failed.back();
    if (player_.campaign.tells_causes_apart()) {
      const Deadline clock(0);
      failed.narrow_down(planned_.game.kit(), order_.goal, player_.workers);
      count_of(result_.report.strategies, Strategy::trim).seconds += clock.elapsed_s();
    }
    order_.goal.known.push_back(failed.result.whole_cause());
    result_.lessons.causes.push_back(order_.goal.known.back());
  }

  // Here, and in the batches to come.
  void teach(explore::Rates& rates) {
    const explore::Rates::News news = rates.take_news();
    corpus_.rates.add(news);
    result_.lessons.add({.rates = news});
  }

  void learn_of_a_crash(const SearchReport& last) {
    using explore::Topic;
    explore::Rates rates;
    const Script script = last.results.front().script();
    for (const TimedAction& timed : script.actions) {
      if (timed.tick + 1 < script.ticks) continue;
      for (const explore::Feature shape : explore::shapes_of(timed.action))
        rates.note(1, Topic::crashes, shape);
    }
    rates.note(1, Topic::crashes);
    rates.note(steps_for_a_crash, Topic::steps, last.strategy);
    teach(rates);
  }

  bool is_known(const TestResult& result) const {
    return std::ranges::any_of(
        order_.goal.known,
        [cause = result.whole_cause()](const Cause& each) { return explains(each, cause); });
  }

  // What fails after a load counts only if it fails from the start too, or shows the load at fault.
  void confirm(const SearchReport& report, TestResult& result) try {
    Goal goal = order_.goal;
    goal.deep = order_.determinism;
    const StartPoint& start = report.start;
    const std::optional<TestResult> again =
        run_test(scripted_test(game_of(start), {start.seed, start.setup, start.rules},
                               result.script(), goal),
                 player_.workers);
    result.failure.reset();
    if (!again) return;
    // What was played counts, whatever becomes of its failure.
    std::erase_if(result.checks,
                  [](const CheckResult& check) { return check.status == CheckStatus::failed; });
    add(report.strategy, start, result);
    result = *again;
    if (!again->failure) distrust_loads();
  } catch (const Error&) {
    if (!planned_.game.kit().has_one_process) throw;  // That one may be gone for good.
  }

  void distrust_loads() {
    explore::Rates once;
    once.note(1, explore::Topic::load_misleads);
    teach(once);
  }

  void take(SearchReport report) {
    if (has_found_enough()) return;
    result_.report.runs += report.runs;
    order_.next_run += report.runs;
    result_.report.reach.add(report.reach);
    add_counts(result_.report.strategies, report.counts);
    record(result_.report.checks, report.checks);
    for (const Files& pack : report.lessons.packs) corpus_.add_pack(pack);
    std::erase_if(report.lessons.packs,
                  [&](const Files& pack) { return !told_packs_.insert(hash_of(pack)).second; });
    result_.lessons.add(std::move(report.lessons));
    for (TestResult& result : report.results) {
      if (result.trace) {
        take_replayed(report.start, std::move(result));
        continue;
      }
      if (result.failure && report.after_a_load && !is_known(result)) confirm(report, result);
      add(report.strategy, report.start, std::move(result));
    }
  }

  void take_replayed(const StartPoint& point, TestResult result) {
    if (std::ranges::any_of(result.checks, [](const CheckResult& check) {
          return check.reason.starts_with(load_falls_short);
        }))
      distrust_loads();
    Script script{parse_actions(result.actions), std::ssize(result.trace->hashes)};
    Replayed run{game_of(point),
                 point,
                 {point.seed, point.setup, point.rules},
                 std::move(script),
                 std::move(result)};
    if (run.result.failure)
      run.result.failure = check_determinism_elsewhere(
          run.played(), run.result.failure, order_.determinism, player_.workers, run.result.checks);
    run.result.deep = run.result.failure && !run.result.symptom;
    TestResult counted = run.result;
    counted.trace.reset();
    add(Strategy::determinism, point, std::move(counted));
    if (!run.result.failure) replayed_.push_back(std::move(run));
  }

  void check_elsewhere() {
    std::vector<PlayedRun> runs;
    for (const Replayed& run : replayed_) runs.push_back(run.played());
    const Deadline clock(0);
    const auto found = check_determinism_elsewhere(runs, order_.determinism, player_.workers,
                                                   result_.report.checks);
    count_of(result_.report.strategies, Strategy::determinism).seconds += clock.elapsed_s();
    if (!found) return;
    const Replayed& run = replayed_[found->first];
    add(Strategy::determinism, run.point,
        {.failure = found->second,
         .deep = true,
         .ticks = run.result.ticks,
         .actions = run.result.actions,
         .rejected = run.result.rejected});
  }

  const BatchPlayer& player_;
  const PlannedRuns& planned_;
  const Batch& batch_;
  explore::Corpus& corpus_;
  explore::SearchOrder order_;
  BatchResult result_;
  std::set<std::uint64_t> told_packs_;
  std::deque<Replayed> replayed_;
};

World make_world(const PlannedRuns& planned, std::int64_t run, const WorkerOptions& workers) {
  if (!planned.game.kit().world) return planned.world(run);
  const JobResult job =
      run_job(workers, [&](const SendMessage& send) { send(planned.world(run)); });
  job.throw_error();
  if (job.failure) fail("the game could not make a world: {}", to_text(*job.failure));
  return job.messages.empty() ? World() : job.messages.front().as<World>();
}

}  // namespace

Counterexample FailedRun::counterexample(const Goal& goal) const {
  return Counterexample::of(pack, {start.seed, start.setup, start.rules}, result, goal);
}

void FailedRun::narrow_down(const Kit& kit, const Goal& goal, const WorkerOptions& workers) {
  if (!result.symptom || std::exchange(is_narrowed_down, true)) return;
  std::optional<Counterexample> small = shrink_briefly(kit, counterexample(goal), {}, workers);
  if (!small) {
    result.symptom.reset();
    result.cause = "only in a process that has played other runs";
    return;
  }
  keep_to_the_gist(kit, *small, workers);
  std::tie(result.failure, result.symptom, result.past, result.rejected, result.ticks) = std::tie(
      small->failure, small->symptom, small->past, small->rejected, small->test.script.ticks);
  result.actions.clear();
  for (const TimedAction& timed : small->test.script.actions) append_line(result.actions, timed);
}

BatchResult BatchPlayer::play_planned(const Batch& batch) const {
  const World world = make_world(planned, batch.first_run, workers);
  const LoadedGame game = planned.game_in(world);
  const auto test_at = [&](std::size_t place) {
    Firsts::set_run(batch.first_run + static_cast<std::int64_t>(place));
    Goal goal = campaign.goal();
    if (place == 0 && campaign.strategies.has(Strategy::determinism))
      goal.deep = hasty_checks(batch, game.kit(), campaign);
    if (place == 0 && campaign.explores && planned.planner.get() != game.kit().planner)
      goal.most_ticks = std::min({goal.most_ticks, least_checked_ticks * (1 + batch.place),
                                  explore::most_ticks_to_hash(game.kit())});
    return planned.test(batch.first_run + static_cast<std::int64_t>(place), game, world.setup,
                        goal);
  };
  BatchResult result;
  const Deadline clock(0);
  const std::vector<Cause> set_aside = campaign.goal().known;
  const std::uint64_t pack = hash_of(game.pack());
  const auto take = [&](TestResult one) {
    const std::int64_t place = result.report.runs++;
    const Start start = one.failure || !one.flows.empty() || !one.tables.empty()
                            ? test_at(static_cast<std::size_t>(place)).start
                            : Start();
    if (!planned.states_odds_for(game.pack())) {
      one.events.tables.clear();
      one.tables.clear();
    }
    add_result(result, set_aside,
               {game.pack(),
                {pack, start.seed, start.setup, start.rules},
                batch.first_run + place,
                Strategy::plans},
               std::move(one));
    return !has_found_enough(result, campaign);
  };
  keeping_findings(
      result, [&] { run_tests(static_cast<std::size_t>(batch.runs), test_at, workers, take); });
  count_of(result.report.strategies, Strategy::plans) = {result.report.ticks, clock.elapsed_s()};
  return result;
}

BatchResult BatchPlayer::explore(const Batch& batch, explore::Corpus& corpus) const {
  return ExplorerBatch(*this, batch, corpus).play();
}

}  // namespace cairn
