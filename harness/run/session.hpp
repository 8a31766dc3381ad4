// A run being played: a driver, a source of actions, and any observers. Whatever command plays a
// game, it is this that steps it.
#pragma once

#include "harness/kit.hpp"
#include "recorder/driver.hpp"
#include "recorder/stock.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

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

  const std::optional<Stock>& stock() const { return stock_; }
  Driver& driver() { return driver_; }
  const Driver& driver() const { return driver_; }
  Tick ticks() const { return driver_.ticks(); }

 private:
  void take_stock();

  const Game& game_;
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
