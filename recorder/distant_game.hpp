// What a game in another process offers beyond the game interface, to spare round trips and copies.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

// The member by which a snapshot that stays in the game is known.
constexpr std::string_view kept_slot = "$cairn_slot";

class DistantRun : public Run {
 public:
  // The next step will probably be followed by a save.
  virtual void foresee_save() = 0;
  // The same as `save`, in the memory of an earlier state.
  virtual void save_over(Value& earlier) const = 0;
  // The size of the last save, and what it lacks if it cannot be loaded.
  virtual std::size_t saved_bytes() const = 0;
  virtual const std::string& unsaved() const = 0;

  // Whether the game can hold snapshots itself. The run goes back to those in place.
  virtual bool keeps_snapshots() const = 0;
  // What `load` takes to come back here, or null. It replaces the last one of that slot.
  virtual Value keep(int slot) = 0;
  // A `load` of such a one comes next, and nobody asks for the holdings until after a step.
  virtual void foresee_going_back() = 0;

  // For the next step.
  virtual void order(FaultOrder faults) = 0;
  // Its ids keep their numbers.
  virtual void restart(const Start& start, Events& events) = 0;
  // The game has played the same ticks again as that run, with other random ids.
  virtual void take_the_place_of(const DistantRun& twin) = 0;
};

class DistantGame : public Game {
 public:
  // A `load` comes next, and nobody asks for the holdings until after a step.
  virtual std::unique_ptr<Run> start_to_load(const Start& start) const = 0;
};

}  // namespace cairn
