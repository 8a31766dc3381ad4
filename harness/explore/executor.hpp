// Plays from one start under the checks and the observer. It can go back to any point of any
// script: by a snapshot where the game has them, and else by playing the way again.
#pragma once

#include "harness/explore/navigator/walker.hpp"
#include "harness/explore/observers/observer.hpp"

namespace cairn::explore {

class Executor final : public Ground {
 public:
  struct Hooks {
    std::function<void()> after_a_tick;
    std::function<void()> before_going_back;  // It may play on.
  };

  Executor(const LoadedGame& game, const StartPoint& start, const Goal& goal, Corpus& corpus,
           Reach& reach, Hooks hooks);

  // These do nothing once it has ended. False if one of the script's actions is rejected.
  bool go_to(const Script& script);
  // To an earlier tick of the way that it has come. That is cheapest where it has left a mark.
  void go_back(Tick ticks);
  void mark();

  // One tick, and a look if one is due. True if any of its actions was accepted.
  bool play(std::vector<Action> actions);
  // The same without a look.
  bool step(std::vector<Action> actions);
  void wait(Tick ticks);
  // Those ticks of a script, whatever the tick of the run, with a look every so often.
  void follow(const Script& script, Tick begin = 0, Tick end = Session::no_limit);
  // Shows the state, or else the leader's view, to the observer, unless that is too dear for now.
  void look();
  // One will follow the next tick, so a child can be asked for both at once.
  void foresee_a_look() {
    if (can_afford_a_look() && !has_met_a_fault()) run_->session().driver().foresee_save();
  }

  TestRun& run() override { return *run_; }
  const TestRun& run() const { return *run_; }
  const Value& view(std::uint32_t player) override;
  // Nothing more can be played from here.
  bool is_over() const override { return has_ended() || run_->over(); }
  // Nor from anywhere: a check has failed, it was stopped, or its steps are used up.
  bool has_ended() const { return is_final() || steps_ >= most_steps_; }
  bool is_final() const { return is_stopped_ || run_->checks().findings().violation.has_value(); }
  void stop() { is_stopped_ = true; }
  void allow(std::int64_t more_steps) { most_steps_ = steps_ + more_steps; }
  // What it has cost so far: a tick and a look are one each, a load is two, an idle tick less, and
  // the start of a game with a store more.
  std::int64_t steps() const { return steps_; }

  // Its accepted actions.
  Script script() const;
  // The latest of them, oldest first.
  std::vector<TimedAction> last_accepted(std::size_t most) const;
  // What has been new since the last call, unless the run had ended there.
  Discovery take_discovery();
  // The tallies of its runs since the last call.
  std::vector<TestResult> take_counts();
  // The rest of those, and the failure of the last. It can go nowhere after this.
  std::vector<TestResult> finish(std::set<std::string>& known_luck);

  Observer& observer() { return observer_; }
  const Observer& observer() const { return observer_; }
  const Observer::Memory& memory() const { return observer_.memory; }
  const GameInfo& info() const { return game_.info(); }
  const LoadedGame& game() const { return game_; }
  const StartPoint& start_point() const { return start_point_; }
  const Start& start() const { return start_; }
  const Cast& cast() const { return goal_.cast; }
  const Value& last_seen() const { return state_; }
  Tick ticks() const { return run_->ticks(); }
  const Stock* stock() const { return run_->checks().stock(); }
  OwnLots lots_of(std::uint32_t player) const { return observer_.owners.lots_of(stock(), player); }
  // The other strategies know nothing of faults, so nothing is observed from then on.
  bool has_met_a_fault() const {
    return run_->session().faults() != nullptr && run_->session().faults()->has_met_a_fault();
  }
  bool has_loaded() const { return has_loaded_; }
  bool goes_back_cheaply() const { return by_snapshots_; }

 private:
  struct Mark {
    TestRun::Checkpoint checkpoint;
    Observer::Memory memory;
    Value state;
    int slot = 0;
  };

  bool can_afford_a_look() const;
  void look_at_any_cost();
  void start_anew();
  void rewind(Tick ticks);
  Tick ticks_in_common(const Script& script) const;
  void hear(const Step& step);

  const LoadedGame& game_;
  StartPoint start_point_;
  Start start_;
  const Goal& goal_;
  Rates& rates_;
  bool by_snapshots_;
  Observer observer_;
  Hooks hooks_;
  std::optional<TestRun> run_;
  std::vector<Mark> marks_;  // On the way that the run has come.
  std::vector<TestResult> results_;
  Value state_;  // At the last look.
  Value view_;
  bool can_save_ = true;
  bool has_looked_ = false;  // Since the run last changed.
  Tick looked_at_ = 0;
  Tick barren_at_look_ = 0;
  int accepted_since_look_ = 0;
  Rate looks_after_play_;
  bool has_loaded_ = false;
  bool is_stopped_ = false;
  std::int64_t steps_ = 0;
  Tick idle_ticks_ = 0;
  std::int64_t most_steps_ = INT64_MAX;
};

// What a save or a hash of a large state costs, in steps, beyond those of any other.
std::int64_t extra_steps_to_save(const Rates& rates);

// How many ticks of a run are worth the determinism checks, which hash the state at each.
Tick most_ticks_to_hash(const Kit& kit);

// The first ticks of a script.
Script until(Script script, Tick ticks);
// It ends with the last of those actions.
Script script_of(const std::string& lines);

}  // namespace cairn::explore
