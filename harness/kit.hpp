// A kit is all that the harness is told about a game. `main` names the kits that it offers.
#pragma once

#include <functional>

#include "harness/kit/checker.hpp"
#include "harness/kit/drawing.hpp"
#include "harness/kit/loot_format.hpp"
#include "harness/kit/loot_tables.hpp"
#include "harness/kit/planner.hpp"

namespace cairn {

// Chooses the actions of a run as it is played: a team of bots, a fuzz plan, a script.
class Actor {
 public:
  virtual ~Actor() = default;

  // Adds the actions of `tick`. `last` holds the events of the tick before. False ends the run
  // without playing this tick.
  virtual bool act(Tick tick, const Run& run, const Events& last, std::vector<Action>& actions) = 0;
};

// Plays for one client of a live run, from the picture that it has been sent.
using ClientBot = std::function<void(const Value& picture, std::vector<Action>& actions)>;

// A client's end of a live run.
class ServerLink {
 public:
  virtual ~ServerLink() = default;
  // Takes in what comes within this time. False once the server has hung up, or on Ctrl-C.
  virtual bool receive(int wait_ms) = 0;
  virtual std::optional<Tick> last_tick() const = 0;
  virtual const Value& picture() const = 0;
  virtual void send(const Action& action) = 0;
};

struct Extras;
class FlowRules;

// One of the worlds that a game can be fuzzed in.
struct World {
  std::optional<Files> pack{};
  Value setup = Object{};
  CAIRN_FIELDS(pack, setup)
};

// Only `name` and `load` are needed.
struct Kit {
  std::string name;
  // The game need be sound only if no error was added.
  std::function<std::unique_ptr<Game>(const Files& pack, Problems& problems)> load;
  Files pack{};                           // Used without --data.
  std::vector<std::string> pack_files{};  // What --data reads of a folder; by default, all of it.
  std::function<Checkers(const Run& run)> checkers{};
  // Adds the checks of `format`, if the game's pack and loot events are in it.
  bool item_invariants = true;
  std::function<std::unique_ptr<Actor>(Seed seed, int players)> bots{};
  const Extras* extras = nullptr;  // Unused. Programs may name it.

  std::vector<std::string> checks{};  // Properties of its checkers, for reports and --require.
  Value setup = Object{};             // Defaults that a new log spells out.
  const LootFormat* format = nullptr;
  // For `roll`, `odds` and `seeds`.
  std::function<std::unique_ptr<LootTables>(const Files&, Problems&)> tables{};
  const Planner* planner = nullptr;
  // For a game whose planner, if it has one, makes no worlds.
  std::function<World(Seed)> world{};
  // Its checkers still judge a run that goes on from a snapshot, which spares the explorer replays.
  bool checks_survive_load = false;
  bool is_child = false;  // It lives in a process of its own, which a worker starts.
  std::function<Drawing(const Run&)> draw{};  // For the viewer, after each tick.
  std::function<ClientBot(Seed)> client_bot{};
  // For `play`. It gives a word on how it went.
  std::function<std::string(ServerLink&)> terminal_client{};
  // Its checkers call `judge` for each of `checks`, so one that they never evaluate is skipped.
  bool counts_checks = false;
  // Of a child: its reply to the request of that name.
  std::function<Value()> environment{};
  std::shared_ptr<const FlowRules> economy{};  // cairn sets it, for --economy.
  // Of a child: that cairn cannot start it, and that it is a library which decides what is saved.
  bool has_one_process = false;
  bool automatic_save = false;
  // With coverage: its reply to `source` for these further paths, and the constants in that.
  // Without, perhaps how to get it.
  std::function<Value(const std::vector<std::string>& paths)> source{};
  List constants{};
  std::string coverage_needs{};
  // Of a linked game: `ran` and `ran_rejected` since the last call, as a reply would have them.
  std::function<Value(bool all_were_rejected)> new_lines{};
  std::int64_t state_bytes = 0;  // Of a child's first save, if that is known.
};

using Kits = std::vector<Kit>;

}  // namespace cairn
