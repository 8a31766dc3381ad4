// The odds of one drop, computed in exact fractions.
#pragma once

#include <set>

#include "harness/kit/loot_tables.hpp"

namespace cairn {

struct ExactNumber {
  double value = 0;
  std::string fraction = "0";
};

struct ExactItem {
  ExactNumber chance;    // Of at least one.
  ExactNumber expected;  // Quantity.
};

struct ExactOdds {
  std::map<std::size_t, ExactItem> items;  // Those that can drop.
  ExactNumber anything;
};

using Uniques = std::set<std::size_t>;

// About as many multiplications of small fractions; large ones count for more.
constexpr std::int64_t exact_work_limit = 1'000'000;

// Nothing, past the work limit. `dropped` have left the pool before.
std::optional<ExactOdds> exact_odds(const Model& model, std::size_t table,
                                    const Uniques& dropped = {});

}  // namespace cairn
