// A kit is all that the harness is told about a game. `main` names the kits that it offers.
#pragma once

#include <functional>

#include "harness/invariants/checker.hpp"

namespace cairn {

// Chooses the actions of a run as it is played: a team of bots, a fuzz plan, a script.
class Actor {
 public:
  virtual ~Actor() = default;

  // Adds the actions of `tick`. `last` holds the events of the tick before. False ends the run
  // without playing this tick.
  virtual bool act(Tick tick, const Run& run, const Events& last, std::vector<Action>& actions) = 0;
};

struct Extras;

// Only `name` and `load` are needed.
struct Kit {
  std::string name;
  // The game need be sound only if no error was added.
  std::function<std::unique_ptr<Game>(const Files& pack, Problems& problems)> load;
  Files pack{};                           // Used without --data.
  std::vector<std::string> pack_files{};  // What --data reads of a folder; by default, all of it.
  std::function<Checkers(const Run& run)> checkers{};
  // Adds cairn's invariants about items, if the game has the cave's loot events and pack format.
  bool item_invariants = true;
  std::function<std::unique_ptr<Actor>(Seed seed, int players)> bots{};
  const Extras* extras = nullptr;  // For the built-in games.
};

using Kits = std::vector<Kit>;

}  // namespace cairn
