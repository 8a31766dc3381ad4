// The determinism checks that change what a fresh process finds around it.
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <set>
#include <thread>
#include "harness/checks/determinism.hpp"
#include "recorder/log/seed.hpp"

namespace cairn {

namespace {

using Variables = std::vector<std::pair<std::string, std::string>>;

struct Change {
  std::string_view property;
  std::string_view how;
  Variables variables{};
  // Where they would otherwise differ by chance from one process to the next, these hold them
  // still.
  Variables pinned{};
  std::optional<unsigned> seed_first{};  // Which other seed its first run has.
  bool pauses = false;
};

const std::string& faketime_library() {
  static const std::string path = [] {
    for (const char* folder :
         {"/usr/lib/" CAIRN_MULTIARCH, "/usr/lib64", "/usr/lib", "/usr/local/lib"}) {
      std::string file = std::string(folder) + "/faketime/libfaketime.so.1";
      if (std::error_code ignored; std::filesystem::exists(file, ignored)) return file;
    }
    return std::string();
  }();
  return path;
}

// A runtime that sleeps until a faked monotonic time never wakes. A pause shows that clock.
Variables with_clock(const char* setting) {
  return {{"LD_PRELOAD", faketime_library()},
          {"FAKETIME", setting},
          {"FAKETIME_DONT_FAKE_MONOTONIC", "1"}};
}

std::vector<Change> changes_for(const PlayedRun& played, const DeterminismOptions& options) {
  std::vector<Change> changes{{"same_in_another_process", "played in another process"}};
  // Each look at the clock finds it a minute on.
  if (options.may_fake_clock && played.game.kit().is_child && !faketime_library().empty())
    changes.push_back({"same_at_another_time", "played by a clock that is set ahead and runs fast",
                       with_clock("+400d i61"), with_clock("2031-02-03 04:05:06")});
  changes.push_back(
      {"same_in_another_time_zone", "played in another time zone", {{"TZ", "ODD-13:45"}}});
  changes.push_back({"same_in_another_locale",
                     "played in a Turkish locale",
                     {{"LC_ALL", "tr_TR.UTF-8"}, {"LANG", "tr_TR.UTF-8"}}});
  changes.push_back({"same_with_other_hash_seeds",
                     "played with other hash seeds",
                     {{"PYTHONHASHSEED", "4711"}, {"PERL_HASH_SEED", "4711"}},
                     {{"PYTHONHASHSEED", "1"}, {"PERL_HASH_SEED", "1"}}});
  // What a first run chose at random, another seed may choose too, so a thorough check tries
  // several.
  for (unsigned i = 0; i < (options.thorough ? 6U : 1U); ++i)
    changes.push_back({"same_after_another_seed",
                       "played in a process whose first run had another seed",
                       {},
                       {},
                       i});
  if (options.may_pause)
    changes.push_back({.property = "same_at_another_time",
                       .how = "played with a pause of a second",
                       .pauses = true});
  if (is_determinism_check(options.only))
    std::erase_if(changes, [&](const Change& change) { return change.property != options.only; });
  return changes;
}

// Leaves holes of every small size in a shuffled order, so that what is allocated next has other
// addresses, in another order, than in a first run.
std::vector<std::string> disturb_heap(Seed seed) {
  Pcg dice = Pcg::seeded(seed);
  std::vector<std::string> blocks;
  for (std::size_t i = 0; i < 2'048; ++i) blocks.emplace_back(16 + i % 32 * 16, ' ');
  for (std::size_t i = 0; i < blocks.size(); ++i) std::string().swap(dice.one_of(blocks));
  return blocks;
}

void set_variables(const Variables& variables) {
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
  tzset();
}

class Elsewhere {
 public:
  struct Play {
    bool finished = false;  // It could be played so, and was not cut short.
    std::optional<Violation> finding{};
  };

  Elsewhere(const PlayedRun& played, const DeterminismOptions& options,
            const WorkerOptions& workers)
      : played_(played), options_(options), workers_(workers) {}

  Play play(const Change& change, const Trace& reference) const {
    const JobResult job = run_job(workers_for(change.variables), [&](const SendMessage& send) {
      set_variables(change.variables);
      const std::vector<std::string> ballast = disturb_heap(played_.start.seed);
      if (change.seed_first)
        trace_of(
            played_.game,
            {derive_seed(played_.start.seed, *change.seed_first, played_.game.info().seed_bits),
             played_.start.setup, played_.start.rules},
            played_.script);
      send(std::optional<Violation>());
      Checks unused;
      const PlayedRun against{played_.game, played_.start, played_.script, reference};
      Replaying replaying(against, options_.thorough, unused);
      if (change.pauses) std::this_thread::sleep_for(std::chrono::milliseconds(1'100));
      send(replaying.working_ahead().finish(change.how));
    });
    // A runtime may not bear a faked clock or a locale that it lacks, which is no fault of the
    // game's.
    if (job.cut_short || job.messages.empty() ||
        (!change.variables.empty() && (job.failure || job.error)))
      return {};
    job.throw_error();
    Play result{true, job.failure ? Violation{"", "in another process, " + to_text(*job.failure),
                                              job.failure->tick}
                                  : job.messages.back().as<std::optional<Violation>>()};
    if (result.finding) result.finding->property = change.property;
    return result;
  }

  std::optional<Trace> trace_with(const Variables& variables) const {
    const JobResult job = run_job(workers_for(variables), [&](const SendMessage& send) {
      set_variables(variables);
      send(trace_of(played_.game, played_.start, played_.script));
    });
    return job.messages.empty() ? std::nullopt : std::optional(job.messages.front().as<Trace>());
  }

  // A clock or a hash seed fails whichever check comes first. It is the cause if two plays agree
  // while it is held still, and differ when it alone changes.
  std::optional<Violation> blame_a_change(const std::vector<Change>& changes) const {
    for (const Change& change : changes) {
      const std::optional<Trace> still =
          change.pinned.empty() ? std::nullopt : trace_with(change.pinned);
      if (!still) continue;
      const auto agrees = [&](int /*time*/) {
        const Play again = play({"", "", change.pinned}, *still);
        return again.finished && !again.finding;
      };
      if (!std::ranges::all_of(std::array{1, 2, 3}, agrees)) continue;
      if (Play changed = play(change, *still); changed.finding) return changed.finding;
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
};

// One process serves the first change of each property, unless it differs.
std::optional<Violation> try_changes(const Elsewhere& elsewhere, const std::vector<Change>& changes,
                                     const Trace& trace, Checks& checks) {
  Change all{"", "", {}};
  std::set<const Change*> joined;
  for (const Change& change : changes) {
    if (change.pauses || change.seed_first > 0U) continue;
    all.variables.insert(all.variables.end(), change.variables.begin(), change.variables.end());
    if (change.seed_first) all.seed_first = change.seed_first;
    joined.insert(&change);
  }
  const Elsewhere::Play together =
      joined.size() > 1 ? elsewhere.play(all, trace) : Elsewhere::Play();
  for (const Change& change : changes) {
    const bool is_settled = joined.contains(&change) && together.finished && !together.finding;
    const Elsewhere::Play alone = is_settled ? together : elsewhere.play(change, trace);
    if (alone.finding) return alone.finding;
    if (alone.finished) record_pass(checks, change.property);
  }
  if (!together.finding) return std::nullopt;
  return Violation{"same_in_another_process",
                   "played in another process with many things changed" + together.finding->detail,
                   together.finding->tick, together.finding->notes};
}

}  // namespace

std::optional<Violation> check_determinism_elsewhere(const PlayedRun& played,
                                                     std::optional<Violation> found_here,
                                                     const DeterminismOptions& options,
                                                     const WorkerOptions& workers, Checks& checks) {
  const Elsewhere elsewhere(played, options, workers);
  const std::vector<Change> changes = changes_for(played, options);
  std::optional<Violation> finding = std::move(found_here);
  // Order by address can fail these two as well, and is then the cause.
  if (!finding || finding->property == "same_after_restore" ||
      finding->property == "same_without_rejects") {
    if (auto outside = try_changes(elsewhere, changes, played.trace, checks))
      finding = std::move(outside);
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

}  // namespace cairn
