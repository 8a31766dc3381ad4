// The properties of any game's goods that one tick can break. docs/goods.md states them.
#pragma once

#include "harness/kit/checker.hpp"
#include "recorder/stock.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

// Wide enough for any sum of 64-bit counts.
using Total = __int128_t;

// "5 ore", or "#9 sword {"damage":7}".
std::string in_words(const Goods& goods, Total count);

class Books {
 public:
  // The stock has just taken the opening balance.
  Books(Bookkeeping offered, const Stock& stock, Findings& findings);

  // The stock has just taken this step's changes.
  void check(const Step& step, const Stock& stock, Findings& findings);

  // After a restart, which may have undone any entry. Of uniques, only those that are held count.
  void begin_again(const Stock& stock, Findings& findings);
  void set_given(const LedgerEntry& of_a_source, bool has_given, Tick tick);

 private:
  // Of one likeness in one tick.
  struct Balance {
    const Goods* goods = nullptr;
    Total held = 0;  // More than before.
    Total made = 0;
    Total spent = 0;

    Total unexplained() const { return held - made + spent; }
    std::string gap_in_words() const;
    std::string fault() const;  // "2 cake spent, but only 1 taken from anyone"
  };
  using Balances = std::map<std::string, Balance>;

  struct Unique {
    std::string first_making{};  // Empty until there is one.
    std::string id_spent{};
  };

  static void check_places(const Stock& stock, Findings& findings);
  static Balances balance(const Step& step, const Stock& stock, Findings& findings);
  static void check_ids(const Stock& stock, const Balances& balances, Findings& findings);
  void check_merges(const Step& step, const Stock& stock, const Balances& balances,
                    Findings& findings) const;
  static void check_blends(const Stock& stock, const Balances& balances, Findings& findings);
  void check_uniques(std::span<const LedgerEntry> ledger, const Stock& stock,
                     const std::string& when, Findings& findings);
  Total unique_makings(const std::string& kind, const LedgerEntry& entry, Total& excused);
  void check_conservation(const Stock& stock, const Balances& balances, Findings& findings) const;
  void check_sources(const Step& step, Findings& findings);

  Bookkeeping offered_;
  std::map<std::string, Unique> uniques_;  // By kind.
  std::map<std::array<std::string, 3>, Tick>
      sources_;  // Source, table and recipient -> when it gave.
};

}  // namespace cairn
