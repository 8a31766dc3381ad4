// A fuzz run before it is played: a world, a seed and intents. They are only numbers, to which a
// game's planner gives meaning. Any numbers are a valid plan, and smaller ones a simpler one.
#pragma once

#include "harness/subject.hpp"

namespace cairn {

struct Intent {
  std::uint32_t kind = 0;
  std::uint32_t who = 0;
  std::uint32_t whim = 0;  // Seeds its other choices.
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

class Performance;

// Finds short ways for the shrinker, to where players are in another run.
class Guide {
 public:
  virtual ~Guide() = default;

  // Whether an action only serves to get somewhere.
  virtual bool is_travel(const Action& action) const = 0;
  // Brings everyone there, going on as they do there.
  virtual void catch_up(Performance& performance, const Run& ahead) const = 0;
  // Brings `player` to where `role` is there.
  virtual void stand_in(Performance& performance, std::uint32_t player, const Run& ahead,
                        std::uint32_t role) const = 0;
};

class Planner {
 public:
  virtual ~Planner() = default;

  virtual std::uint32_t intent_kinds(const GameInfo& info) const = 0;
  virtual void perform(const Plan& plan, Performance& performance) const = 0;

  // The highest value of each knob. A planner with none makes no worlds.
  virtual std::vector<std::uint32_t> knob_limits() const { return {}; }
  virtual Files make_pack(const WorldPlan& /*world*/) const { return {}; }
  virtual Value make_setup(const Subject& /*subject*/, Seed /*seed*/) const { return Object{}; }

  // For a game in which players travel.
  virtual const Guide* guide() const { return nullptr; }
};

// The game's own, or else one that mixes its bots with raw actions.
const Planner& planner_for(const Kit& kit);
// The baseline for comparison: uniformly random actions.
const Planner& uniform_planner();

// From RapidCheck's generators, with these seeds.
WorldPlan generate_world(const Planner& planner, Seed seed);
Plan generate_plan(const Planner& planner, const GameInfo& info, Seed seed);

}  // namespace cairn
