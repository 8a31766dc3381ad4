// Gives each strategy its share of the steps, and no turn more than its share of all.
#pragma once

#include "harness/explore/rates.hpp"
#include "harness/explore/strategies.hpp"

namespace cairn::explore {

class Scheduler {
 public:
  Scheduler(Rates& rates, const Strategies& chosen) : rates_(rates), chosen_(chosen) {}

  // Whichever is furthest behind.
  Strategy next() const;
  // Those that may as well be applied where one is, since the way there has been paid for.
  std::vector<Strategy> mutators_within_their_share() const;
  bool is_within_its_share(Strategy strategy) const;
  // The most steps for one turn: about as many as its share has come to so far.
  std::int64_t allowance(Strategy strategy) const;
  void charge(Strategy strategy, std::int64_t steps, bool counts_in_all = true);

 private:
  double steps_per_share(Strategy strategy) const;
  double fair_steps_per_share() const;

  Rates& rates_;
  const Strategies& chosen_;
};

bool is_a_mutator(Strategy strategy);

}  // namespace cairn::explore
