// How players get about in a game, as experiments have shown.
#pragma once

#include <set>

#include "harness/explore/navigator/controls.hpp"
#include "harness/explore/navigator/position.hpp"
#include "harness/kit/planner.hpp"

namespace cairn::explore {

// A square of a floor, or a room.
struct Cell {
  Feature area = 0;
  std::int64_t x = 0;
  std::int64_t y = 0;

  bool operator==(const Cell&) const = default;
  bool operator<(const Cell& other) const {
    return std::tie(area, x, y) < std::tie(other.area, other.x, other.y);
  }
};

bool are_neighbours(Cell one, Cell other);

struct Way {
  Action action;
  int dx = 0;  // In cells, where there are axes.
  int dy = 0;
  CAIRN_FIELDS(action, dx, dy)
};

// A stride is so many ticks of one way, and leads to the next cell.
struct Gait {
  std::vector<Way> ways{};
  std::map<std::uint32_t, Locator> locators{};  // By player.
  double cell = 1;
  int ticks = 1;
  int period = 1;                // Its action is sent in every so manyth.
  std::vector<Dial> goal{};      // If the action's numbers are a point, and no direction.
  std::optional<Dial> held{};    // It is let go in the last tick of a stride.
  std::optional<Action> stop{};  // Without which a player goes on.
  std::string arrival{};         // The actions after which players can walk, as lines.
  std::set<Path> restless{};     // Fields that have changed without a jump, and so tell no floor.
  CAIRN_FIELDS(ways, locators, cell, ticks, period, goal, held, stop, arrival, restless)

  bool has_axes() const { return !locators.begin()->second.axes.empty(); }
  // Then there is too much ground to try everything everywhere.
  bool is_continuous() const { return stop || held || names_its_goal() || period < ticks; }
  bool names_its_goal() const { return !goal.empty(); }
  bool is_a_step(std::uint32_t verb) const;
  Cell cell_at(Feature area, Point point) const;
  // Nothing if the state does not place them.
  std::optional<Cell> cell_of(std::uint32_t player, const Value& state) const;
  // One action of that player's that was no step came between these states.
  void learn_floors(std::uint32_t player, const Value& before, const Value& after);
  bool has_jumped(std::uint32_t player, const Value& before, const Value& after) const;
};

class Executor;

// From where the executor is. Nothing if nobody seems to go anywhere.
std::optional<Gait> find_gait(Executor& executor, FuzzRandom& random);

}  // namespace cairn::explore
