#include "harness/odds/statistics.hpp"

#include <algorithm>
#include <boost/math/distributions/binomial.hpp>
#include <cmath>

namespace cairn {
namespace {

using Binomial = boost::math::binomial_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

// What the test would give if its rarer outcome never came. A certainty is judged by any trial.
double p_without_the_rarer(const CountTest& test) {
  const auto trials = static_cast<double>(test.trials);
  const double chance = test.expected / trials;
  if (chance == 1) return 0;
  return chance > 0 && chance < 1 ? 2 * std::pow(std::max(chance, 1 - chance), trials) : 1;
}

}  // namespace

CountTest test_count(std::string what, std::int64_t observed, std::int64_t trials, double chance) {
  const auto count = static_cast<double>(observed);
  const Binomial binomial(static_cast<double>(trials), std::clamp(chance, 0.0, 1.0));
  const double at_most = cdf(binomial, count);
  const double at_least = observed == 0 ? 1 : cdf(complement(binomial, count - 1));
  return {std::move(what), trials, observed, mean(binomial),
          std::min(1.0, 2 * std::min(at_most, at_least))};
}

// Bets on each amount being above the mean, or below, with stakes of many sizes that can never lose
// all. If the mean is true each bet is fair, so their average wealth reaches 1/p with a chance of
// at most p (Markov).
CountTest test_mean(std::string what, const std::map<std::int64_t, std::int64_t>& amounts,
                    double mean, double most) {
  constexpr int stake_sizes = 24;
  CountTest test{std::move(what)};
  for (const auto& [amount, trials] : amounts) {
    test.trials += trials;
    test.observed += amount * trials;
  }
  test.expected = mean * static_cast<double>(test.trials);
  double wealth = 0;
  for (const double boldest : {1 / mean, -1 / std::max(most - mean, 1.0)}) {
    for (int halvings = 1; halvings <= stake_sizes; ++halvings) {
      double growth = 0;
      for (const auto& [amount, trials] : amounts)
        growth += static_cast<double>(trials) *
                  std::log1p(std::ldexp(boldest, -halvings) * (static_cast<double>(amount) - mean));
      wealth += std::exp(growth) / (2 * stake_sizes);
    }
  }
  test.p_value = std::min(1.0, 1 / wealth);
  return test;
}

OddsFit judge(const std::vector<CountTest>& tests, double false_alarm_rate) {
  OddsFit fit;
  fit.false_alarm_rate = false_alarm_rate;
  fit.comparisons = std::ssize(tests);
  for (const CountTest& test : tests) {
    if (test.p_value * static_cast<double>(tests.size()) < fit.false_alarm_rate)
      fit.mismatches.push_back(test);
    if (p_without_the_rarer(test) * static_cast<double>(tests.size()) < false_alarm_rate)
      ++fit.judged;
  }
  fit.fits = fit.mismatches.empty();
  return fit;
}

std::vector<double> chance_interval(std::int64_t observed, std::int64_t trials) {
  const auto count = static_cast<double>(observed);
  const auto all = static_cast<double>(trials);
  return {Binomial::find_lower_bound_on_p(all, count, 0.025),
          Binomial::find_upper_bound_on_p(all, count, 0.025)};
}

}  // namespace cairn
