#include "harness/fuzz/campaign.hpp"

#include <filesystem>

#include "harness/fuzz/case_log.hpp"
#include "harness/fuzz/shrink.hpp"
#include "recorder/io/files.hpp"
#include "sim/core/find.hpp"

namespace cairn {
namespace {

struct Span {
  std::int64_t begin;
  std::int64_t end;
};

std::string file_name_for(std::string_view property) {
  std::string name(property.substr(0, 60));
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; },
      '_');
  return name;
}

class Fuzzer {
 public:
  Fuzzer(const PlannedRuns& planned, const Campaign& campaign)
      : campaign_(campaign), planned_(planned) {}

  FuzzReport run(const std::function<void(const FuzzReport&, double)>& on_progress) {
    if (planned_.subject.info().loot_events.empty())
      report_.skipped["loot"] = "the game declares no \"loot_events\"";
    const Deadline deadline(campaign_.time_s.value_or(1e9));
    const auto batches = campaign_.shard.share_of(
        static_cast<std::uint64_t>((all_runs() + runs_per_batch - 1) / runs_per_batch));
    run_jobs(
        batches, campaign_.crew,
        [&](std::size_t job, const Tell& tell) { play_runs(batch(job), tell); },
        [&](std::size_t job, const JobEnd& end) {
          collect(batch(job), end);
          on_progress(report_, std::max(static_cast<double>(job + 1) / static_cast<double>(batches),
                                        deadline.elapsed_s() / campaign_.time_s.value_or(1e9)));
          return !deadline.passed() && !must_stop();
        });
    for (Failure& failure : report_.failures) shrink_finding(failure);
    std::sort(report_.failures.begin(), report_.failures.end(),
              [](const Failure& a, const Failure& b) { return a.property < b.property; });
    report_.interrupted = Interruption::asked();
    return report_;
  }

 private:
  std::int64_t all_runs() const { return campaign_.runs.value_or(std::int64_t{1} << 50); }

  Span batch(std::size_t job) const {
    const auto begin = static_cast<std::int64_t>(campaign_.shard.unit(job)) * runs_per_batch;
    return {begin, std::min(begin + runs_per_batch, all_runs())};
  }

  // Every further hang would cost the whole timeout again.
  bool must_stop() const {
    return cases_.contains("hang") || (campaign_.stop_at_first && !report_.failures.empty());
  }

  static bool is_deep(std::int64_t run) { return run % runs_per_batch == 0; }

  void play_runs(Span runs, const Tell& tell) const {
    const Subject subject = planned_.subject_in(planned_.world(runs.begin));
    for (std::int64_t run = runs.begin; run < runs.end; ++run) {
      const Plan plan = planned_.plan(run);
      TrialResult result = play(planned_.trial(plan, subject, is_deep(run)), campaign_.crew);
      if (run > runs.begin)
        std::erase_if(result.reached, [](const auto& each) { return each.second == 0; });
      tell(to_value(result));
    }
  }

  // When a run kills its worker, a new one plays the rest of the batch.
  void collect(Span runs, const JobEnd& end) {
    end.throw_error();
    std::int64_t run = runs.begin;
    for (const Value& message : end.messages)
      count({runs.begin, run++}, from_value<TrialResult>(message, "a worker's message"));
    if (!end.death || run == runs.end) return;
    count({runs.begin, run}, {as_failure(*end.death), false, end.death->tick + 1});
    const Span rest{run + 1, runs.end};
    if (rest.begin == rest.end || must_stop() || Interruption::asked()) return;
    collect(rest, run_job(campaign_.crew, [&](const Tell& tell) { play_runs(rest, tell); }));
  }

  // The run is the one after `earlier`, which had its process before it.
  void count(Span earlier, const TrialResult& result) {
    ++report_.runs;
    report_.ticks += result.ticks;
    for (const auto& [situation, times] : result.reached) report_.reached[situation] += times;
    if (result.restore_skipped) report_.skipped["restore"] = "the game cannot save and load";
    if (!result.has_invariants) report_.skipped["invariants"] = "the game has none";
    if (!result.failure) return;
    Failure* failure = find_by(report_.failures, &Failure::property, result.failure->property);
    if (failure == nullptr)
      failure = &report_.failures.emplace_back(
          Failure{result.failure->property, "", "", result.failure->detail, earlier.end});
    ++failure->failing_runs;
    if (failure->log.empty()) save_unshrunk(*failure, earlier);
  }

  void save_unshrunk(Failure& failure, Span earlier) {
    const std::int64_t run = earlier.end;
    const Plan plan = planned_.plan(run);
    const Subject subject = planned_.subject_in(planned_.world(run));
    Trial trial = planned_.trial(plan, subject, is_deep(run));
    trial.sought = failure.property;
    for (int tries = 0; tries < most_captures && failure.log.empty(); ++tries) {
      // What earlier runs left in the process may be the cause, which the determinism checks show.
      const auto warm_up = [&] {
        play_runs({earlier.begin, tries == 0 ? earlier.begin : run},
                  [](const Value& /*result*/) {});
      };
      auto found = capture(trial, campaign_.crew, warm_up);
      if (!found || found->failure.property != failure.property) continue;
      found->deep = found->deep || tries > 0;
      failure.run = run;
      failure.unshrunk_log = save(*found, failure, "-unshrunk");
      failure.unshrunk_actions = failure.actions;
      cases_.emplace(failure.property, *found);
    }
  }

  void shrink_finding(Failure& failure) const {
    const auto unshrunk = cases_.find(failure.property);
    const Deadline deadline(campaign_.shrink_time_s);
    if (unshrunk == cases_.end() || deadline.passed()) return;
    Plan plan = planned_.plan(failure.run);
    plan.world = planned_.world(failure.run);
    const auto planned = planned_.shrink_plan(plan, unshrunk->second, campaign_.crew,
                                              Deadline(campaign_.shrink_time_s / 2));
    save(shrink(planned.value_or(unshrunk->second), {}, campaign_.crew, deadline), failure, "");
  }

  std::string save(const Case& found, Failure& failure, std::string_view suffix) const {
    make_folder(campaign_.folder);
    const std::string name = fmt::format("{}-{}-{}{}.cairn", file_name_for(failure.property),
                                         planned_.seed, failure.run, suffix);
    failure.log = (std::filesystem::path(campaign_.folder) / name).string();
    write_case(found, failure.log, Overwrite::yes, campaign_.crew);
    failure.detail = found.failure.detail;
    failure.seed = found.start.seed;
    failure.actions = std::ssize(found.script.cues);
    return failure.log;
  }

  const Campaign& campaign_;
  const PlannedRuns& planned_;
  FuzzReport report_;
  std::map<std::string, Case> cases_;  // By property.
};

}  // namespace

FuzzReport run_campaign(const PlannedRuns& planned, const Campaign& campaign,
                        const std::function<void(const FuzzReport&, double)>& on_progress) {
  return Fuzzer(planned, campaign).run(on_progress);
}

}  // namespace cairn
