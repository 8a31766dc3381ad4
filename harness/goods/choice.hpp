// Which of some ledger entries, each kept or undone whole, explain a change of totals.
#pragma once

#include "harness/goods/books.hpp"

namespace cairn {

using Totals = std::map<std::string, Total>;  // By likeness, without zeros.

void add(Totals& totals, const std::string& likeness, Total more);
Totals net_of(const LedgerEntry& entry);

enum class Fit { exactly, at_least };

// The places of those that are kept. Nothing only on proof that no choice fits: where there are too
// many to try, it gives all.
std::optional<std::vector<std::size_t>> choose_entries(std::span<const LedgerEntry> entries,
                                                       const Totals& change, Fit fit);

}  // namespace cairn
