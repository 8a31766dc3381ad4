// What a person's keys do in the cave.
#pragma once

#include "games/cave/walker.hpp"
#include "sim/cave/sight.hpp"
#include "sim/cave/verbs.hpp"

namespace cairn::cave {

struct Belonging {
  const Item* item;
  std::optional<loot::Slot> worn_on;
};

// Worn first, and then the bag.
std::vector<Belonging> belongings(const Sight& sight);

// A terminal does not tell when a key is let go, so a key press walks one tile.
class Controls {
 public:
  void press(char key, const Sight& sight, std::vector<Action>& actions);
  // Goes on walking and fighting. For each tick.
  void carry_on(const Sight& sight, std::vector<Action>& actions);

  std::size_t selected() const { return selected_; }
  bool fights_back() const { return fights_back_; }

 private:
  void step(int columns, int rows, const Sight& sight);
  void handle_item(char key, const Sight& sight, std::vector<Action>& actions) const;

  Grid grid_;
  Walker walker_;
  std::optional<Point> goal_;
  Point direction_;
  std::size_t selected_ = 0;
  bool fights_back_ = true;
};

}  // namespace cairn::cave
