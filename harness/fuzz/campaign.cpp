#include "harness/fuzz/campaign.hpp"
#include <deque>
#include "harness/fuzz/more_draws.hpp"
#include "harness/fuzz/triage.hpp"

namespace cairn {

namespace {

constexpr std::size_t most_failures = 50;

// A game's own planner knows where its bugs are, and odds are tested on planned runs alone.
Schedule schedule_of(const PlannedRuns& planned, const Campaign& campaign) {
  const bool has_own_planner = planned.planner.get() == planned.game.kit().planner;
  const std::int64_t scale = campaign.starts_slowly ? 16 : 1;
  Period period{
      .planned_batches = 1,
      .least_explorer_runs = 256 * scale,
      .most_explorer_runs = 1'024 * scale,
      .plans_only_at_first = campaign.starts_slowly || !campaign.strategies.has(Strategy::bots)};
  // Plans deal no faults, and a game with a store may take a minute over a whole batch.
  if (campaign.strategies.has(Strategy::faults)) period.planned_runs = 2;
  if (!planned.game.info().odds.empty())
    std::tie(period.planned_runs, period.plans_only_at_first) =
        std::pair(16 * runs_per_batch, false);
  if (has_own_planner)
    period = {.planned_batches = 16, .least_explorer_runs = 48, .most_explorer_runs = 48};
  if (!campaign.strategies.has(Strategy::plans)) period.planned_batches = 0;
  return {campaign.explores ? period : Period{.planned_batches = 1}, campaign.runs, campaign.shard};
}

// A batch knows what was learned by those that came at least so many before it in its lane, however
// many are played at once. Later on, more workers can so explore side by side.
std::int64_t lag_at(std::int64_t place) {
  return place < 3 ? 1 : std::min<std::int64_t>(2 + place / 16, 64);
}

class Fuzzer {
 public:
  Fuzzer(const PlannedRuns& planned, const Campaign& campaign, const KnownRuns& known,
         const Deadline& deadline)
      : campaign_(campaign),
        planned_(planned),
        deadline_(deadline),
        player_{planned, campaign, known, until(deadline_)},
        schedule_(schedule_of(planned, campaign)),
        triage_(planned, campaign, deadline_, report_) {
    report_.odds = planned.game.info().odds;
    for (const auto& [log, cause, still_fails] : campaign.set_aside) {
      if (still_fails && cause.property == "stated_odds") report_.odds.erase(cause.name);
    }
  }

  // Nothing if it must begin again, with the other build's hashes left out.
  std::optional<CampaignResult> run(
      const std::function<void(const FuzzReport&, double)>& on_progress) {
    std::size_t count = SIZE_MAX;
    if (campaign_.runs && *campaign_.runs < std::int64_t{1} << 30) {
      count = 0;
      for (Schedule copy = schedule_; copy.next();) ++count;
    }
    try {
      play_batches(count, on_progress);
    } catch (const Error& error) {
      if (report_.failures.empty()) throw;
      report_.error = error.what();
    }
    if (must_begin_again_) return std::nullopt;
    triage_.finish();
    if (report_.error.empty() && !Interruption::asked())
      settle_odds(planned_, campaign_, witnesses_, triage_, report_);
    report_.interrupted = Interruption::asked();
    report_.seconds = deadline_.elapsed_s();
    return CampaignResult{report_, std::move(witnesses_)};
  }

 private:
  void play_batches(std::size_t count,
                    const std::function<void(const FuzzReport&, double)>& on_progress) {
    run_jobs(
        count, until(Deadline(Deadline::forever_s)),
        [&](std::size_t /*job*/, const SendMessage& send) {
          const Batch& batch = under_way_.back();
          send(batch.explores ? player_.explore(batch, corpus_) : player_.play_planned(batch));
        },
        [&](std::size_t /*job*/, const JobResult& result) {
          const Batch batch = under_way_.front();
          under_way_.pop_front();
          collect(batch, result);
          on_progress(report_, std::max(schedule_.share_done(batch),
                                        deadline_.elapsed_s() /
                                            campaign_.time_s.value_or(Deadline::forever_s)));
          return !must_begin_again_ && report_.error.empty() && !deadline_.passed() &&
                 !has_found_enough();
        },
        [&](std::size_t /*job*/) { return prepare(); });
  }

  WorkerOptions until(const Deadline& deadline) const {
    WorkerOptions workers = campaign_.workers;
    workers.deadline = deadline;
    return workers;
  }

  bool has_found_enough() const {
    return campaign_.has_found_enough(report_) ||
           (campaign_.stop_at_first &&
            !fit_stated_odds(report_.events.tables, report_.odds,
                             odds_false_alarm_rate / campaign_.shard.count));
  }

  // Brings the corpus to where the next batch must find it, if it can yet.
  bool prepare() {
    if (!next_) next_ = schedule_.next();
    const Batch batch = next_.value();
    const auto must_be_known = [&](const Batch& other) {
      return other.explores && other.lane == batch.lane &&
             other.place <= batch.place - std::max<std::int64_t>(
                                              lag_at(batch.place),
                                              campaign_.starts_slowly ? campaign_.workers.jobs : 1);
    };
    if (batch.explores) {
      if (std::ranges::any_of(under_way_, must_be_known)) return false;
      if (batch.place == 0) corpus_ = {};
      for (; !unlearned_.empty() && (unlearned_.front().first.lane != batch.lane ||
                                     must_be_known(unlearned_.front().first));
           unlearned_.pop_front()) {
        if (unlearned_.front().first.lane == batch.lane)
          corpus_.learn(std::move(unlearned_.front().second));
      }
      corpus_.trim();
    }
    under_way_.push_back(batch);
    next_.reset();
    return true;
  }

  void collect(const Batch& batch, const JobResult& result) {
    result.throw_error();
    if (result.failure) fail("a worker failed: {}", result.failure->cause);
    if (result.messages.empty()) return;
    auto played = result.messages.front().as<BatchResult>();
    must_begin_again_ =
        campaign_.against != nullptr &&
        std::ranges::any_of(played.failed, [&](const FailedRun& run) {
          return campaign_.against->gives_up_on_state(*run.result.failure, run.result.cause);
        });
    if (must_begin_again_) return;
    report_.add(played.report);
    if (batch.explores) unlearned_.emplace_back(batch, std::move(played.lessons));
    witnesses_.add(played.witnesses);
    triage_.take(played, batch);
  }

  const Campaign& campaign_;
  const PlannedRuns& planned_;
  Deadline deadline_;
  BatchPlayer player_;
  Schedule schedule_;
  std::optional<Batch> next_;
  std::deque<Batch> under_way_;
  explore::Corpus corpus_;
  std::deque<std::pair<Batch, explore::Lessons>> unlearned_;
  FuzzReport report_;
  Triage triage_;
  Witnesses witnesses_;
  bool must_begin_again_ = false;
};

}  // namespace

Goal Campaign::goal() const {
  return {
      .invariants = invariants, .against = against, .cast = cast, .known = causes_of(set_aside)};
}

// Every further hang would cost the whole timeout again.
bool Campaign::is_final(const Cause& cause) {
  return cause.property == "hang" || cause.name == unlike_hashes;
}

bool Campaign::has_found_enough(const FuzzReport& report) const {
  return report.failures.size() >= (stop_at_first ? 1 : most_failures) ||
         std::ranges::any_of(report.failures, [](const Failure& failure) {
           return is_final({failure.property, failure.cause});
         });
}

CampaignResult run_campaign(const PlannedRuns& planned, const Campaign& campaign,
                            const KnownRuns& known,
                            const std::function<void(const FuzzReport&, double)>& on_progress) {
  const Deadline deadline(campaign.time_s.value_or(Deadline::forever_s));
  for (;;) {
    if (auto result = Fuzzer(planned, campaign, known, deadline).run(on_progress))
      return std::move(*result);
  }
}

}  // namespace cairn
