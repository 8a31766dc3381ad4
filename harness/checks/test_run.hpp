// One run, watched for how it fails, if it does; and what was played in it.
#pragma once

#include "harness/checks/determinism.hpp"
#include "harness/checks/lockstep.hpp"
#include "harness/checks/run_checks.hpp"
#include "harness/run/cast.hpp"
#include "harness/run/where.hpp"

namespace cairn {

// What a run with a matching event counts as breaking.
constexpr std::string_view where_property = "where";

struct Goal {
  std::optional<DeterminismOptions> deep{};  // Those checks follow, if nothing else fails.
  Invariants invariants = Invariants::all;
  Where where{};            // Such an event is sought instead of a broken invariant.
  Tick most_ticks = 6'000;  // Unless a script is followed.
  const OtherBuild* against = nullptr;
  Cast cast{};                    // For those who make up its actions.
  std::vector<Cause> known{};     // It goes on past these.
  bool lists_rejections = false;  // Even if it does not fail.
};

// That runs have shown a flow, or drawn from a table with stated odds.
struct Sighting {
  std::int64_t times = 0;
  // The shortest way to it, if that has not been told before.
  Tick ticks = 0;
  std::string actions{};
  CAIRN_FIELDS(times, ticks, actions)
};

struct TestResult {
  std::optional<Violation> failure{};
  std::string cause{};  // Tells crashes apart, and differences from another build.
  bool deep = false;    // It failed in a determinism check.
  Tick ticks = 0;
  Tick steps = 0;  // The ticks that were played, with those that were undone.
  Situations reached{};
  EventTally events{};
  Checks checks{};
  // If it failed: the actions as they were played, and the places of those that were rejected.
  std::string actions{};
  std::vector<std::uint32_t> rejected{};
  std::optional<Trace> trace{};
  LockstepTally compared{};
  std::optional<Symptom> symptom{};
  std::vector<Cause> past{};                // The known causes on the way to its failure.
  std::vector<std::int64_t> passed{};       // How often it met each of its goal's.
  std::map<std::string, Sighting> flows{};  // By their JSON.
  std::map<std::string, Sighting> tables{};
  bool ends_with_a_rejection = false;
  bool ends_with_a_change = false;  // Of holdings, if there are any.
  CAIRN_FIELDS(failure, cause, deep, ticks, steps, reached, events, checks, actions, rejected,
               trace, compared, symptom, past, passed, flows, tables, ends_with_a_rejection,
               ends_with_a_change)

  // Of its failure.
  Cause whole_cause() const;

  Script script() const;
  // Of a run that its worker did not survive, from that's journal.
  static TestResult of(const WorkerFailure& failure);
};

class TestRun final : public PlannedRun {
 public:
  // A point that the run can go back to.
  struct Checkpoint {
    Value snapshot;
    Tick ticks = 0;
    std::size_t actions = 0;
    std::size_t line_bytes = 0;
    std::optional<Stock> stock;
    RunChecks::Memory memory;
    Origins origins;
    Lockstep::Checkpoint other_build;
  };

  // An `aside` is only looked at: what it plays is not noted for the supervisor.
  TestRun(const LoadedGame& game, const Start& start, const Goal& goal, bool aside = false);

  bool tick() override;
  bool over() const override;
  void play_all(std::vector<std::vector<Action>> ticks) override;
  const GameInfo& info() const override { return game_.info(); }
  const Run& run() const override { return session_.driver().run(); }
  Tick ticks() const override { return session_.ticks(); }
  const Events& last_events() const override { return session_.driver().events(); }
  const Action* last_action() const override;
  std::span<const std::int64_t> ids_in(const std::string& field) const override {
    return origins_.ids_in(field);
  }

  // Plays the ticks from `begin` to `end` of a script, even if the run has finished, with its ids
  // followed by their origins.
  void follow(const Script& script, Tick begin, Tick end);

  // `saved` is the state of now. It replaces the last of that slot. Nothing if a build cannot save.
  std::optional<Checkpoint> checkpoint(const Value& saved, int slot);
  // To one on the way that it has come.
  void go_back(const Checkpoint& point);

  // After the worker has sent a message, which empties its journal.
  void rewrite_journal() const;

  Session& session() { return session_; }
  const Session& session() const { return session_; }
  const RunChecks& checks() const { return checks_; }
  const Origins& origins() const { return origins_; }
  const Script& script() const { return script_; }
  bool was_rejected(std::size_t action) const {
    return std::ranges::binary_search(rejected_, action);
  }

  // Tries its gain loops under other seeds, after which a child no longer holds this run.
  void judge_loops(std::set<std::string>& known_luck, Patience patience = Patience::full);
  // What has been played and judged since the last call, without any failure.
  TestResult take_counts();
  // With those determinism checks that this process can make.
  TestResult finish();

 private:
  void follow_ahead(const Script& script, Tick begin, Tick end);
  void play_ahead(std::span<std::vector<Action>> ticks);
  void write_ahead(std::vector<Action>& actions);
  void step_within_limits();
  void watch(const Step& step);
  void name_the_places(std::size_t actions);
  void note(std::map<std::string, Sighting>& sightings, const std::string& key);
  void drop_one_sided(std::vector<Action>& actions) const;

  const LoadedGame& game_;
  const Start& start_;
  const Goal& goal_;
  bool aside_;
  Session session_;
  RunChecks checks_;
  std::optional<Lockstep> lockstep_;
  Origins origins_;
  Script script_;
  std::vector<std::uint32_t> rejected_;
  std::string lines_;
  std::size_t tick_begins_at_ = 0;  // In those.
  Trace trace_;
  bool scripted_ = false;
  Tick steps_ = 0;
  Situations told_situations_;
  std::map<std::string, Sighting> flows_;
  std::map<std::string, Sighting> tables_;
  std::map<std::string, Tick> shortest_ways_;  // To either.
};

}  // namespace cairn
