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

class Planner {
 public:
  virtual ~Planner() = default;

  virtual std::uint32_t intent_kinds(const GameInfo& info) const = 0;
  virtual void perform(const Plan& plan, Performance& performance) const = 0;

  // The highest value of each knob. A planner with none makes no worlds.
  virtual std::vector<std::uint32_t> knob_limits() const { return {}; }
  virtual Files make_pack(const WorldPlan& /*world*/) const { return {}; }
  virtual Value make_setup(const Subject& /*subject*/, Seed /*seed*/) const { return Object{}; }

  // For shrinking: brings the players to where they are in another run, in few actions.
  virtual bool can_catch_up() const { return false; }
  virtual void catch_up(Performance& /*performance*/, const Run& /*ahead*/) const {}
};

// The game's own, or else one that mixes its bots with raw actions.
const Planner& planner_for(const Kit& kit);
// The baseline for comparison: uniformly random actions.
const Planner& uniform_planner();

// From RapidCheck's generators, with these seeds.
WorldPlan generate_world(const Planner& planner, Seed seed);
Plan generate_plan(const Planner& planner, const GameInfo& info, Seed seed);

}  // namespace cairn
