// A change of totals that a game's ledger, if it has one, does not explain.
#pragma once

#include "harness/goods/books.hpp"

namespace cairn {

using Amounts = std::map<std::string, std::int64_t>;  // By kind.

struct Flow {
  std::vector<std::string> verbs{};  // Of the tick's accepted actions, sorted.
  Amounts spent{};
  Amounts made{};
  std::vector<std::string> moved{};  // The kinds that one holder lost and another gained, sorted.
  CAIRN_FIELDS(verbs, spent, made, moved)

  bool changes_totals() const { return !spent.empty() || !made.empty(); }
  bool is_an_exchange() const { return !spent.empty() && !made.empty(); }
};

// The entry that would balance the books. The stock has just taken this step's changes.
LedgerEntry unexplained_in(std::span<const LedgerEntry> ledger, const Stock& stock);
Flow flow_of(const LedgerEntry& unexplained, const Step& step, const Stock& stock,
             const GameInfo& info);

// "gold -> ore"
std::string kinds_in_words(const Flow& flow);
// "5 gold -> 1 ore"
std::string amounts_in_words(const Flow& flow);

}  // namespace cairn
