// Choices by chance, which are the same with any standard library.
#pragma once

#include <cmath>

#include "harness/kit/planner.hpp"

namespace cairn::explore {

inline bool happens(double chance, FuzzRandom& random) {
  return random.below(10'000) < 10'000 * chance;
}

constexpr double seldom = 0.1;

constexpr double squared(double number) { return number * number; }

// A root is rounded alike everywhere, which a power is not.
inline double fourth_root(double number) { return std::sqrt(std::sqrt(number)); }

template <class T>
void shuffle(std::vector<T>& list, FuzzRandom& random) {
  for (int left = static_cast<int>(list.size()); left > 1; --left)
    std::iter_swap(list.begin() + left - 1, list.begin() + random.below(left));
}

// Each in proportion to its weight. The range must not be empty.
template <class Range, class Weigh>
const auto& weighted_pick(const Range& range, FuzzRandom& random, const Weigh& weigh) {
  auto chosen = std::begin(range);
  double sum = 0;
  for (auto each = chosen; each != std::end(range); ++each) {
    const double weight = weigh(*each);
    sum += weight;
    if (static_cast<double>(random.word() >> 11U) * 0x1p-53 * sum < weight) chosen = each;
  }
  return *chosen;
}

template <class T, class Weigh>
T take_weighted(std::vector<T>& list, FuzzRandom& random, const Weigh& weigh) {
  const auto chosen = list.begin() + (&weighted_pick(list, random, weigh) - list.data());
  T taken = std::move(*chosen);
  list.erase(chosen);
  return taken;
}

}  // namespace cairn::explore
