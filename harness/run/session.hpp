// A run being played: a driver, a source of actions, and any observers. Whatever command plays a
// game, it is this that steps it.
#pragma once

#include "harness/kit.hpp"
#include "harness/run/fault_player.hpp"
#include "recorder/driver.hpp"
#include "recorder/stock.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

// What some ticks would have done with no call failed and no restart, once all their actions ended.
struct WholePlay {
  std::vector<LedgerEntry> entries;
  Stock stock;  // Its changes are those of all these ticks.
};

class Session {
 public:
  using Observer = std::function<void(const Step&)>;
  static constexpr Tick no_limit = std::numeric_limits<Tick>::max();

  // Changes of holdings become loot events, unless they are only to be passed on. With more
  // detail than loot, the ledger's entries are events too. Throws Error if the game cannot start
  // so.
  Session(const Game& game, const Start& start, Detail detail = Detail::loot,
          bool passes_holdings_on = false);
  Session(const Session&) = delete;
  ~Session() {
    if (faults_) faults_->abandon();
  }

  // It is shown each tick from here on, after those that were added before it.
  void watch(Observer observer) { observers_.push_back(std::move(observer)); }
  // Until the source ends, an observer calls `stop`, or the run is this many ticks long.
  void play(Actor& source, Tick until = no_limit);
  // One turn of that loop, for those who hand in their actions instead of being asked for them.
  void step(std::span<const Action> actions);
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }

  // Goes on from a snapshot that was taken after this many ticks, as the run that has just started.
  void restore(const Value& snapshot, Tick ticks);
  // The same in a fresh run, which takes the place of this one unless the game holds the snapshot.
  // Throws Error if it holds other goods.
  void hand_on(const Value& snapshot, Tick ticks);

  // The same for a snapshot of an earlier tick, with the stock of that time.
  void go_back(const Value& snapshot, Tick ticks, const std::optional<Stock>& stock);

  // From here on, follows what everyone holds. Null for a game that does not say.
  const Stock* keep_stock();

  // Null for a game without an edge.
  const FaultPlayer* faults() const { return faults_.get(); }
  bool is_upset() const { return faults_ && faults_->upset.is_any(); }
  // For such a game. A child holds one run at a time, so it then plays this one again.
  WholePlay play_whole(Tick begin, Tick end);

  const std::optional<Stock>& stock() const { return stock_; }
  Driver& driver() { return driver_; }
  const Driver& driver() const { return driver_; }
  Tick ticks() const { return driver_.ticks(); }

 private:
  void step_with_faults(std::span<const Action> actions);
  void update(Stock& stock, bool whole = false);
  void take_stock();

  const Game& game_;
  std::unique_ptr<FaultPlayer> faults_;
  Start start_;
  Driver driver_;
  std::optional<Stock> stock_;
  bool holdings_are_loot_;
  bool notes_entries_;
  std::vector<Observer> observers_;
  bool stopped_ = false;
};

// With the kinds of loot event that a session adds.
GameInfo with_goods_events(GameInfo info, const Bookkeeping& bookkeeping);

}  // namespace cairn
