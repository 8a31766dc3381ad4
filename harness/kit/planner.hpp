// A fuzz run before it is played: a world, a seed and intents. They are only numbers, to which a
// game's planner gives meaning. Any numbers are a valid plan, and smaller ones a simpler one.
#pragma once

#include "sim/core/game.hpp"
#include "sim/core/pcg.hpp"

namespace cairn {

struct Intent {
  std::uint32_t kind = 0;
  std::uint32_t who = 0;
  std::uint32_t seed = 0;  // Seeds its other choices.
};

struct WorldPlan {
  Seed seed = 0;
  std::vector<std::uint32_t> knobs;
};

struct Plan {
  std::optional<WorldPlan> world;  // Without one, the pack is played as it is.
  Seed seed = 0;
  std::vector<Intent> intents;
};

// The small choices within one intent. They follow from the plan, and never from the run's dice.
class FuzzRandom {
 public:
  explicit FuzzRandom(std::uint64_t seed) : dice_(Pcg::seeded(seed)) {}

  std::uint64_t word() { return dice_.next(); }
  int below(int bound) { return static_cast<int>(dice_.below(static_cast<std::uint64_t>(bound))); }
  int between(int min, int max) { return min + below(max - min + 1); }
  bool one_in(int count) { return below(count) == 0; }
  // The list must not be empty.
  template <class Range>
  auto pick(const Range& list) {
    return dice_.one_of(list);
  }
  template <class T>
  T pick(std::initializer_list<T> list) {
    return dice_.one_of(list);
  }

 private:
  Pcg dice_;
};

// The run that a planner plays.
class PlannedRun {
 public:
  virtual ~PlannedRun() = default;

  void add(Action action) { queued_.push_back(std::move(action)); }
  std::vector<Action>& queued() { return queued_; }
  // Plays what was added. False once there is no point in going on.
  virtual bool tick() = 0;
  bool wait(int ticks);
  virtual bool over() const = 0;

  // These ticks in turn, which a game in another process can work ahead in.
  virtual void play_all(std::vector<std::vector<Action>> ticks);
  // So many of those, with no action.
  void idle(Tick ticks);

  virtual const GameInfo& info() const = 0;
  virtual const Run& run() const = 0;
  virtual Tick ticks() const = 0;
  virtual const Events& last_events() const = 0;
  virtual const Action* last_action() const = 0;  // Null before the first.
  // Those that loot events have shown in the `field` of an id argument, oldest first.
  virtual std::span<const std::int64_t> ids_in(const std::string& field) const = 0;

 private:
  std::vector<Action> queued_;
};

// Each argument is uniform in its declared range.
Action uniform_action(const GameInfo& info, std::uint32_t verb, std::uint32_t player,
                      FuzzRandom& random);
// Each argument is at a limit of its range or its type, or far past it.
Action edge_action(const GameInfo& info, std::uint32_t verb, FuzzRandom& random);
// Mostly uniform, with ids that have been seen, but now and then a value at or far past a limit.
Action raw_action(const PlannedRun& planned, std::uint32_t verb, std::uint32_t player,
                  FuzzRandom& random);
// Adds the last action again, twice over, or as another player's.
void add_echo(PlannedRun& planned, std::uint32_t other_player, FuzzRandom& random);

// Finds short ways for the shrinker, to where players are in another run.
class PathShrinker {
 public:
  virtual ~PathShrinker() = default;

  // Whether an action only serves to get somewhere.
  virtual bool is_travel(const Action& action) const = 0;
  // Brings everyone there, going on as they do there.
  virtual void catch_up(PlannedRun& planned, const Run& ahead) const = 0;
  // Brings `player` to where `role` is there.
  virtual void stand_in(PlannedRun& planned, std::uint32_t player, const Run& ahead,
                        std::uint32_t role) const = 0;
};

class Planner {
 public:
  virtual ~Planner() = default;

  virtual std::uint32_t intent_kinds(const GameInfo& info) const = 0;
  virtual void perform(const Plan& plan, PlannedRun& planned) const = 0;

  // The highest value of each knob. A planner with none makes no worlds.
  virtual std::vector<std::uint32_t> knob_limits() const { return {}; }
  virtual Files make_pack(const WorldPlan& /*world*/) const { return {}; }
  virtual Value make_setup(const Game& /*game*/, Seed /*seed*/) const { return Object{}; }

  // For a game in which players travel.
  virtual const PathShrinker* path_shrinker() const { return nullptr; }
};

}  // namespace cairn
