#include "harness/explore/scheduler.hpp"

#include <algorithm>
#include <limits>

namespace cairn::explore {
namespace {

// In the order of the strategies.
constexpr std::array shares{
    50.0,   // random
    7.0,    // idle
    9.0,    // extend
    13.0,   // deepen
    15.0,   // pursue
    21.0,   // gather
    6.0,    // worlds
    10.0,   // bots
    26.0,   // chaos
    14.0,   // race
    3.0,    // twin
    8.0,    // interrupt
    6.0,    // again
    10.0,   // expand
    5.0,    // values
    8.0,    // repeat
    7.0,    // fill
    7.0,    // drain
    3.0,    // mix
    8.0,    // wait
    3.0,    // delay
    4.0,    // partner
    8.0,    // contend
    5.0,    // carry
    3.0,    // constants
    285.0,  // faults
    5.0,    // trim
    3.0,    // exchanges
};
constexpr double most_lead = 1.5;  // Of a mutator, over its share.
constexpr std::int64_t steps_before_the_first_fault = 96;
constexpr std::int64_t least_allowance = 512;
constexpr std::int64_t most_allowance = 20'000;
constexpr std::int64_t turns_in_all_so_far = 3;

}  // namespace

bool is_a_mutator(Strategy strategy) {
  return strategy >= Strategy::race && strategy <= Strategy::faults;
}

double Scheduler::steps_per_share(Strategy strategy) const {
  return chosen_.has(strategy) ? static_cast<double>(rates_.of(Topic::steps, strategy).hits) /
                                     shares.at(static_cast<std::size_t>(strategy))
                               : std::numeric_limits<double>::infinity();
}

double Scheduler::fair_steps_per_share() const {
  double all = 0;
  for (std::size_t i = 0; i < shares.size(); ++i)
    all += chosen_.has(static_cast<Strategy>(i)) ? shares.at(i) : 0;
  return static_cast<double>(rates_.of(Topic::steps).hits) / std::max(all, 1.0);
}

bool Scheduler::is_within_its_share(Strategy strategy) const {
  return steps_per_share(strategy) <= most_lead * fair_steps_per_share();
}

Strategy Scheduler::next() const {
  Strategy best = Strategy::random;
  // A game with a store is slow, so faults do not wait until all the others have had a turn.
  for (const Strategy urgent : {Strategy::faults, Strategy::chaos}) {
    if (steps_per_share(urgent) < fair_steps_per_share()) return urgent;
  }
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (steps_per_share(static_cast<Strategy>(i)) < steps_per_share(best))
      best = static_cast<Strategy>(i);
  }
  return best;
}

std::vector<Strategy> Scheduler::mutators_within_their_share() const {
  std::vector<Strategy> mutators;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const auto strategy = static_cast<Strategy>(i);
    if (is_a_mutator(strategy) && is_within_its_share(strategy)) mutators.push_back(strategy);
  }
  return mutators;
}

std::int64_t Scheduler::allowance(Strategy strategy) const {
  const auto so_far = static_cast<std::int64_t>(rates_.of(Topic::steps).hits);
  // A game with a store is slow, so its first turns are short.
  const std::int64_t least =
      chosen_.has(Strategy::faults)
          ? std::clamp(so_far / 2, steps_before_the_first_fault, least_allowance)
          : least_allowance;
  const auto place = static_cast<std::size_t>(strategy);
  const double own =
      place < shares.size() ? most_lead * shares.at(place) * fair_steps_per_share() : 0;
  return std::clamp(std::min(so_far / turns_in_all_so_far, static_cast<std::int64_t>(own)), least,
                    most_allowance);
}

void Scheduler::charge(Strategy strategy, std::int64_t steps, bool counts_in_all) {
  rates_.note(static_cast<std::uint64_t>(steps), Topic::steps, strategy);
  if (counts_in_all) rates_.note(static_cast<std::uint64_t>(steps), Topic::steps);
}

}  // namespace cairn::explore
