// The determinism checks that change what a fresh process finds around it.
#include <cstdlib>
#include <ctime>
#include <thread>

#include "harness/checks/changes.hpp"
#include "harness/process/child_process.hpp"
#include "harness/run/environment.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

// What differs by chance passes for the work of a change once in 2 to the power of the sum of these
// and plays_that_must_agree.
constexpr int plays_that_must_differ = 3;

// Leaves holes of every small size in a shuffled order, so that what is allocated next has other
// addresses, in another order, than in a first run.
std::vector<std::string> disturb_heap(Seed seed) {
  Pcg dice = Pcg::seeded(seed);
  std::vector<std::string> blocks;
  for (std::size_t i = 0; i < 2'048; ++i) blocks.emplace_back(16 + i % 32 * 16, ' ');
  for (std::size_t i = 0; i < blocks.size(); ++i) std::string().swap(dice.one_of(blocks));
  return blocks;
}

void move_to(const Variables& variables) {
  ChildProcess::forgo_coverage();
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  tzset();
}

class Elsewhere {
 public:
  struct Play {
    bool finished = false;  // It could be played so, and was not cut short.
    std::optional<Violation> finding{};
    Value environment{};
    std::string obstacle{};  // If it could not.
    std::size_t others_agreed = 0;
    CAIRN_FIELDS(finished, finding, environment, obstacle, others_agreed)

    bool agrees() const { return finished && !finding; }
  };

  Elsewhere(const PlayedRun& played, const DeterminismOptions& options,
            const WorkerOptions& workers, std::span<const PlayedRun> others = {})
      : played_(played), options_(options), workers_(workers), others_(others) {}

  // With all the changes of a round at once. It gives the place of the first run that differs, its
  // own being 0.
  std::optional<std::size_t> screen(std::vector<Change> changes, Checks& checks) const {
    const Play together = play_together(changes, checks);
    if (together.finding || !together.obstacle.empty()) return together.others_agreed;
    for (const Change& change : changes) record_play(checks, change, together);
    return std::nullopt;
  }

  // One process serves the changes of a round, unless it differs.
  std::optional<Violation> try_round(std::vector<Change> changes, Checks& checks) const {
    const Play together = play_together(changes, checks);
    for (const Change& change : changes) {
      const Play alone =
          together.agrees() || changes.size() == 1 ? together : play(change, played_.trace);
      if (alone.finding) return under_its_cause(change, *alone.finding);
      record_play(checks, change, alone);
    }
    return together.finding;
  }

  // A clock fails whichever check comes first.
  std::optional<Violation> blame_a_change(const std::vector<Change>& changes) const {
    for (const Change& change : changes) {
      const std::optional<Trace> still =
          change.pinned.empty() ? std::nullopt : trace_with(change.pinned);
      if (!still) continue;
      if (auto finding = caused_by(change, {"", "", change.pinned}, *still)) return finding;
    }
    return std::nullopt;
  }

  void explain(Violation& finding) const {
    const JobResult job = run_job(workers_, [&](const SendMessage& send) {
      explain_difference(played_, finding);
      send(finding);
    });
    finding.notes = {};
    if (!job.messages.empty()) finding = job.messages.front().as<Violation>();
  }

 private:
  // What a runtime cannot bear is most likely a faked clock, which is then taken from the changes.
  Play play_together(std::vector<Change>& changes, Checks& checks) const {
    Play all = play(joined(changes), played_.trace);
    const auto clock =
        std::ranges::find_if(changes, [](const Change& each) { return !each.pinned.empty(); });
    if (all.obstacle.empty() || clock == changes.end() || changes.size() == 1) return all;
    record_play(checks, *clock, all);
    changes.erase(clock);
    return play(joined(changes), played_.trace);
  }

  Play play(const Change& change, const Trace& reference) const {
    const JobResult job = run_job(workers_for(change.variables), [&](const SendMessage& send) {
      move_to(change.variables);
      const std::vector<std::string> ballast = disturb_heap(played_.start.seed + change.round);
      if (change.plays_another_seed_first)
        trace_of(played_.game,
                 {derive_seed(played_.start.seed, change.round, played_.game.info().seed_bits),
                  played_.start.setup, played_.start.rules},
                 played_.script);
      send(Play());
      Checks unused;
      const PlayedRun against{played_.game, played_.start, played_.script, reference};
      Replaying replaying(against, options_.thorough, unused);
      if (change.pauses) std::this_thread::sleep_for(std::chrono::milliseconds(1'100));
      Play result{true, replaying.working_ahead().finish(change.how)};
      for (; !result.finding && result.others_agreed < others_.size(); ++result.others_agreed)
        result.finding = Replaying(others_[result.others_agreed], false, unused)
                             .working_ahead()
                             .finish(change.how);
      result.environment = environment_of(played_.game.kit());
      send(result);
    });
    if (job.cut_short) return {};
    // A runtime may not bear a faked clock or a locale that it lacks, which is no fault of the
    // game's. Nor is a crash under another seed a fault of determinism.
    if (job.messages.empty() || (!change.variables.empty() && (job.failure || job.error)))
      return {.obstacle = job.failure ? to_text(*job.failure) : job.error.value_or("")};
    job.throw_error();
    Play result = job.failure
                      ? Play{true, Violation{"", "in another process, " + to_text(*job.failure),
                                             job.failure->tick}}
                      : job.messages.back().as<Play>();
    if (result.finding) result.finding->property = change.property;
    return result;
  }

  void record_play(Checks& checks, const Change& change, const Play& play) const {
    const std::string property(change.property);
    if (!play.obstacle.empty())
      return record_idle(checks, {property,
                                  fmt::format("it could not be {}: {}", change.how,
                                              split(play.obstacle, '\n').front()),
                                  "see whether the game's runtime can bear that"});
    // A second shows no date, so a child's clock must be faked too.
    if (!play.finished || (change.pauses && played_.game.kit().is_child)) return;
    if (change.was_seen == nullptr || change.was_seen(played_.trace.environment, play.environment))
      return record_held(checks, property, telling_ticks());
    play.environment.is_null()
        ? record_idle(checks, {property, "the game does not say whether it saw the change",
                               "offer `environment`"})
        : record_idle(checks,
                      {property, "the game did not see the change", std::string(change.if_unseen)});
  }

  Tick telling_ticks() const {
    Tick ticks = played_.trace.telling_ticks();
    for (const PlayedRun& other : others_) ticks += other.trace.telling_ticks();
    return ticks;
  }

  // A change is the cause if plays agree without it, and differ with it, time after time.
  std::optional<Violation> caused_by(const Change& change, const Change& control,
                                     const Trace& reference) const {
    std::optional<Violation> finding;
    for (int time = 0; time < plays_that_must_agree; ++time) {
      if (!play(control, reference).agrees()) return std::nullopt;
      if (time >= plays_that_must_differ) continue;
      finding = play(change, reference).finding;
      if (!finding) return std::nullopt;
    }
    return finding;
  }

  Violation under_its_cause(const Change& change, Violation finding) const {
    const Change none{"same_in_another_process", "played in another process"};
    if (change.property == none.property || is_determinism_check(options_.only) ||
        caused_by(change, none, played_.trace) ||
        (workers_.deadline && workers_.deadline->passed()))
      return finding;
    finding.property = none.property;
    if (finding.detail.starts_with(change.how))
      finding.detail.replace(0, change.how.size(), none.how);
    return finding;
  }

  std::optional<Trace> trace_with(const Variables& variables) const {
    const JobResult job = run_job(workers_for(variables), [&](const SendMessage& send) {
      move_to(variables);
      send(trace_of(played_.game, played_.start, played_.script));
    });
    return job.messages.empty() ? std::nullopt : std::optional(job.messages.front().as<Trace>());
  }

  // A runtime that cannot bear what is changed should not be waited for long.
  WorkerOptions workers_for(const Variables& variables) const {
    WorkerOptions workers = workers_;
    if (!variables.empty())
      workers.start_timeout_s = std::min(workers.start_timeout_s, workers.timeout_s);
    return workers;
  }

  const PlayedRun& played_;
  const DeterminismOptions& options_;
  const WorkerOptions& workers_;
  std::span<const PlayedRun> others_;
};

std::vector<std::vector<Change>> rounds_of(std::span<const Change> changes) {
  std::vector<std::vector<Change>> rounds;
  for (const Change& change : changes) {
    if (rounds.empty() || rounds.back().front().round != change.round) rounds.emplace_back();
    rounds.back().push_back(change);
  }
  return rounds;
}

std::optional<Violation> try_changes(const Elsewhere& elsewhere, std::span<const Change> changes,
                                     Checks& checks) {
  for (const std::vector<Change>& round : rounds_of(changes)) {
    if (auto finding = elsewhere.try_round(round, checks)) return finding;
  }
  return std::nullopt;
}

void record_one_process(Checks& checks) {
  for (const char* check :
       {"same_in_another_process", "same_after_another_seed", "same_at_another_time",
        "same_in_another_time_zone", "same_in_another_locale", "same_with_other_hash_seeds"})
    record_skip(checks, {check, "cairn cannot start the game", "add --exec"});
}

std::optional<Violation> check_with(const std::vector<Change>& changes, const PlayedRun& played,
                                    std::optional<Violation> found_here,
                                    const DeterminismOptions& options, const WorkerOptions& workers,
                                    Checks& checks) {
  const Elsewhere elsewhere(played, options, workers);
  if (played.game.kit().has_one_process) record_one_process(checks);
  if (!changes.empty() && played.game.kit().is_child && !has_faketime())
    record_idle(checks, {"same_at_another_time", "the game's clock cannot be set ahead",
                         "install libfaketime"});
  std::optional<Violation> finding = std::move(found_here);
  // Order by address can fail these two as well, and is then the cause.
  if (!finding || finding->property == "same_after_restore" ||
      finding->property == "same_without_rejects") {
    if (auto outside = try_changes(elsewhere, changes, checks)) finding = std::move(outside);
  }
  if (!finding) return std::nullopt;
  if (!is_determinism_check(options.only) &&
      (finding->property == "same_again" || finding->property == "same_in_another_process")) {
    if (auto cause = elsewhere.blame_a_change(changes)) finding = std::move(cause);
  }
  if (!finding->notes.is_null()) elsewhere.explain(*finding);
  record_failure(checks, finding->property, "two plays differ");
  return finding;
}

}  // namespace

std::optional<Violation> check_determinism_elsewhere(const PlayedRun& played,
                                                     std::optional<Violation> found_here,
                                                     const DeterminismOptions& options,
                                                     const WorkerOptions& workers, Checks& checks) {
  return check_with(changes_for(played, options), played, std::move(found_here), options, workers,
                    checks);
}

std::optional<std::pair<std::size_t, Violation>> check_determinism_elsewhere(
    std::span<const PlayedRun> runs, const DeterminismOptions& options,
    const WorkerOptions& workers, Checks& checks) {
  const std::vector<Change> changes = changes_for(runs.front(), options);
  if (runs.front().game.kit().has_one_process) record_one_process(checks);
  for (const std::vector<Change>& round : rounds_of(changes)) {
    const auto suspect =
        Elsewhere(runs.front(), options, workers, runs.subspan(1)).screen(round, checks);
    if (!suspect) continue;
    if (auto finding = check_with(changes, runs[*suspect], std::nullopt, options, workers, checks))
      return std::pair(*suspect, std::move(*finding));
    break;
  }
  return std::nullopt;
}

}  // namespace cairn
