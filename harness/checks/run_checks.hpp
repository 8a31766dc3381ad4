// All that watches one play of a run: the game's own invariants, and cairn's of any game's goods.
#pragma once

#include <set>
#include "harness/checks/cause.hpp"
#include "harness/checks/registry.hpp"
#include "harness/goods/fault_books.hpp"
#include "harness/goods/flow.hpp"
#include "harness/goods/gain_loop.hpp"
#include "harness/goods/stated_odds.hpp"
#include "harness/run/loaded_game.hpp"
#include "harness/run/session.hpp"
#include "harness/run/test_case.hpp"
#include "recorder/stock.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

// How often each kind of event came.
struct EventTally {
  std::map<std::string, std::int64_t>
      loot_events{};  // All that are declared, even if they never came.
  std::map<std::string, std::int64_t> undeclared_events{};
  TableCounts tables{};
  std::map<std::string, std::int64_t> accepted{};  // By verb.
  CAIRN_FIELDS(loot_events, undeclared_events, tables, accepted)
};

enum class Invariants { none, of_goods, all };

class RunChecks {
 public:
  // What can be carried over to a run that goes on from a snapshot.
  struct Memory {
    std::optional<Books> books{};
    Exchanges exchanges{};
    std::int64_t actions = 0;  // That have been accepted, and their verbs.
    std::vector<bool> verbs{};
    std::vector<std::size_t> past{};  // The known causes that it has met, by their places.
    // Kinds of goods, and invariants of the game's own, that one of those has put out of order.
    std::set<std::string> written_off{};
    std::optional<Unsettled> unsettled{};
  };

  // The session has not played yet. What a known cause explains is only counted, and the run goes
  // on. Those must outlive this.
  RunChecks(const LoadedGame& game, Session& session, Invariants which,
            std::span<const Cause> known = {});
  RunChecks(const RunChecks&) = delete;

  // Does nothing more once an invariant is broken.
  void check(const Step& step);
  // Those of a whole run, which may play others in this process; see judge_loops.
  void finish(const std::function<TestCase()>& played, std::set<std::string>& known_luck,
              Patience patience = Patience::full);
  void add_to(Checks& checks) const;
  // Of the tally, and of what was judged.
  void restart_counts();

  Findings& findings() { return own_.findings(); }
  const Findings& findings() const { return own_.findings(); }
  const Stock* stock() const { return stock_; }
  const std::optional<Symptom>& symptom() const { return symptom_; }  // Of the violation.
  // Of the last tick, for a game with an economy, unless it has broken something.
  const std::optional<Flow>& flow() const { return flow_; }

  EventTally tally;
  std::vector<std::int64_t> passed;  // How often it has met each known cause.
  Memory memory;

 private:
  struct Counts {
    Tick ticks = 0;
    Tick ticks_with_goods = 0;
    std::int64_t trades = 0;  // Exchanges that make something.
  };

  void hear_flow(Session& session, Flow flow, bool is_admitted);
  void check_goods(const Step& step);
  void add_to_the_unsettled(const Step& step, Stock stock, std::span<const LedgerEntry> entries);
  void settle(const Step& step);
  void check_restart(const Step& step, const Upset& upset);
  void blame_a_fault(const Step& step);
  FaultBooks::PlayWhole play_whole() const;
  void check_books(const Step& step, const Stock& stock);
  Symptom completed(Symptom symptom, const Step* step) const;
  void sort_out(Blame blame, const Step* step, const std::set<std::string>& to_write_off);
  std::int64_t judged_by(const std::string& property) const;
  void add_own_to(Checks& checks) const;
  void add_goods_to(Checks& checks) const;

  const LoadedGame& game_;
  Session& session_;
  Invariants which_;
  std::span<const Cause> known_;
  Bookkeeping offered_;
  CheckerSet own_;
  std::optional<Flow> coming_flow_;
  std::optional<Flow> flow_;
  std::optional<Symptom> symptom_;
  const Stock* stock_ = nullptr;
  std::optional<FaultBooks> fault_books_;
  Counts counts_;
  LoopVerdict loops_;
};

}  // namespace cairn
