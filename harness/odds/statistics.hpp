// Counts against the chances that should have given them.
#pragma once

#include "sim/core/fields.hpp"

namespace cairn {

struct CountTest {
  std::string what;
  std::int64_t trials = 0;
  std::int64_t observed = 0;
  double expected = 0;
  double p_value = 1;
  CAIRN_FIELDS(what, trials, observed, expected, p_value)
};

// Two-sided and exact. For trials of unequal chances, give their mean: the test is then cautious.
CountTest test_count(std::string what, std::int64_t observed, std::int64_t trials, double chance);
// Of the mean of amounts from 0 to `most`, however lopsided. `amounts` counts the trials by amount.
CountTest test_mean(std::string what, const std::map<std::int64_t, std::int64_t>& amounts,
                    double mean, double most);

// Trials that each had their own chance, and how many came off.
struct Trials {
  std::int64_t count = 0;
  std::int64_t hits = 0;
  double chances = 0;

  void add(std::int64_t more, std::int64_t more_hits, double chance) {
    count += more;
    hits += more_hits;
    chances += static_cast<double>(more) * chance;
  }
  CountTest test(std::string what) const {
    return test_count(std::move(what), hits, count, chances / static_cast<double>(count));
  }
};

struct OddsFit {
  bool fits = true;
  double false_alarm_rate = 0.001;  // For all the comparisons together (Bonferroni).
  std::int64_t comparisons = 0;
  std::vector<CountTest> mismatches;
  std::int64_t judged = 0;  // The comparisons that would fail if their rarer outcome never came.
  CAIRN_FIELDS(fits, false_alarm_rate, comparisons, mismatches, judged)
};

OddsFit judge(const std::vector<CountTest>& tests, double false_alarm_rate = 0.001);

// The 95% interval of a chance (Clopper and Pearson).
std::vector<double> chance_interval(std::int64_t observed, std::int64_t trials);

}  // namespace cairn
