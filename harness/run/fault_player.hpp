// Plays the ticks of a game with an edge, in which some actions are cairn's faults. Each follows
// the action that it strikes, and strikes the end of the tick if none comes before it.
#pragma once

#include "harness/run/linked_calls.hpp"
#include "recorder/cleanup/scratch.hpp"
#include "recorder/driver.hpp"
#include "recorder/stock.hpp"

namespace cairn {

// What the faults of one tick have done.
struct Upset {
  bool fails = false;  // A call has failed, or will when its action goes on.
  bool holds = false;  // An action has been held, or has gone on.
  bool restarts = false;
  bool cuts = false;                            // The restart came in the middle of an action.
  std::map<std::size_t, std::string> places{};  // Of the calls, by the places of their faults.
  bool refuses = false;  // An action that was struck or held has been rejected.
  // Just before a restart that cuts nothing, and just after it, with its changes alone.
  std::optional<Stock> stock_before{};
  std::optional<Stock> stock_after{};
  std::size_t entries_before = 0;  // Of the tick's, those that are not the restart's own.

  bool is_any() const { return fails || holds || restarts; }
};

class FaultPlayer {
 public:
  using Ticks = std::vector<std::vector<Action>>;

  explicit FaultPlayer(const Game& game) : game_(game), edge_(game.edge()), linked_(game.info()) {}

  const std::string& folder() const { return folder_->path(); }
  // All but a restart. An action that a fault has struck may have changed something, so it is never
  // among the rejected: its rejection is a late one.
  void step(Driver& driver, std::span<const Action> actions);
  void restart(Driver& driver, Start start);

  // Held actions unwind, as they must before their run goes.
  void abandon() { linked_.abandon(); }

  const Ticks& history() const { return history_; }
  bool has_met_a_fault() const { return has_met_a_fault_; }
  // The same tick with no call failed and no restart.
  std::vector<Action> made_whole(std::span<const Action> actions) const;
  Action release() const;
  // That one has played the same history in the same child.
  void take_the_place_of(FaultPlayer& twin) { folder_.swap(twin.folder_); }

  Upset upset;  // Of the last tick.

 private:
  struct Tangle;

  Tangle untangle(std::span<const Action> actions) const;
  void tell(const Tangle& tangle, std::span<const Action> actions, const Events& told,
            Events& events);

  const Game& game_;
  Edge edge_;
  std::unique_ptr<ScratchFolder> folder_ = std::make_unique<ScratchFolder>();
  LinkedCalls linked_;
  Ticks history_;
  std::int64_t held_ = 0;
  int restarts_ = 0;
  bool has_met_a_fault_ = false;
};

}  // namespace cairn
