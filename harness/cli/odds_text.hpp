// Odds, their changes and their tests, for people.
#pragma once

#include "harness/odds/baseline.hpp"
#include "harness/odds/odds.hpp"
#include "harness/odds/statistics.hpp"

namespace cairn::cli {

void print_odds(const TableOdds& odds);
void print_fit(const OddsFit& fit);
void print_changes(const OddsChanges& changes, bool markdown);

}  // namespace cairn::cli
