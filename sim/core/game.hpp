// The game interface: seed + actions -> sim -> loot. Built-in and outside games share it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/action.hpp"
#include "sim/core/events.hpp"
#include "sim/core/hash.hpp"

namespace cairn {

using Tick = std::int64_t;
using Seed = std::uint64_t;
using Files = std::map<std::string, std::string>;  // A data pack: file name -> UTF-8 text.

// The verbs that a server uses on behalf of its clients.
struct Hosting {
  std::string join;
  std::string leave;
  std::string end;
  CAIRN_FIELDS(join, leave, end)
};

// What a game declares of itself. Every log holds a copy.
struct GameInfo {
  std::string game;
  int rules = 1;  // Raised by a change of design. Runs under each earlier version still start.
  int seed_bits = 64;
  std::int64_t tick_ns = 0;  // Zero for a game in turns.
  std::vector<Verb> verbs{};
  std::vector<std::string> loot_events{};
  std::vector<std::string> other_events{};
  // State hashes are compared only while both of these are the recorded ones.
  std::string state_schema{};
  std::string hash_scheme{};
  std::vector<std::string> opaque{};   // Fields that hold random ids.
  std::vector<std::string> ignored{};  // Fields that are left out of comparison.
  std::vector<std::string> view{};     // The members of an observation that are a player's loot.
  std::optional<Hosting> hosting{};
  // Table -> kind -> the chance that a ledger entry of that table makes any.
  std::map<std::string, std::map<std::string, double>> odds{};
  std::vector<std::uint32_t> players{};  // Their numbers. Without them, the fuzzer looks for some.
  CAIRN_FIELDS(game, rules, seed_bits, tick_ns, verbs, loot_events, other_events, state_schema,
               hash_scheme, opaque, ignored, view, hosting, odds, players)
};

struct Start {
  Seed seed = 0;
  Value setup = Object{};
  int rules = 1;
  // Asks for a `traced_draw` event, with `at` and `value`, for each draw of the game's generator.
  bool trace = false;
  bool needs_hashes = true;  // Otherwise `hash` may give nothing.
  // For a game with an edge: a folder that was empty when the run began, how often the game has
  // been restarted since, and after how many ticks.
  std::string folder{};
  int restarts = 0;
  Tick ticks = 0;
};

class Run {
 public:
  virtual ~Run() = default;

  virtual void step(std::span<const Action> actions, Events& events) = 0;
  virtual bool finished() const = 0;

  // The rest is optional. Checks that need what a game lacks are reported as skipped.
  virtual std::optional<std::uint64_t> hash() const { return std::nullopt; }
  virtual Value save() const { return {}; }
  // Takes what `save` gave, in a run that has just started. Throws Error if it is unsound.
  virtual void load(const Value& /*state*/) {}
  // What this player may see, as an object. Its member `over` is true once they are out.
  virtual Value observe(std::uint32_t /*player*/) const { return {}; }
  // What everyone holds now, if the game's `bookkeeping` says so.
  virtual Holdings holdings() const { return {}; }
  // Asked after each step, to spare that: the holders whose goods may have changed since it was
  // last asked, with no goods for one that is gone.
  virtual std::optional<Holdings> changed_holdings() { return std::nullopt; }
  // The values of that argument which are worth trying now, if the game knows.
  virtual List choices(const Verb& /*verb*/, const Argument& /*argument*/) const { return {}; }
  // In a run that a restart has made: enters what the start made or spent, as for a restocked shop.
  virtual void tell_of_the_restart(Events& /*events*/) {}
  // Tells the actions of a coming tick, ticks in order, so that a distant run can work ahead.
  // False declines this tick and the later ones.
  virtual bool foresee(std::span<const Action> /*actions*/) { return false; }
};

// Rules plus a pack. A game outlives its runs.
class Game {
 public:
  virtual ~Game() = default;

  virtual const GameInfo& info() const = 0;
  virtual Bookkeeping bookkeeping() const { return {}; }
  virtual Edge edge() const { return {}; }
  // Throws Error if the setup is unsound.
  virtual std::unique_ptr<Run> start(const Start& start) const = 0;
};

}  // namespace cairn
