#include "harness/odds/statistics.hpp"

#include <boost/math/distributions/binomial.hpp>

namespace cairn {
namespace {

using Binomial = boost::math::binomial_distribution<
    double, boost::math::policies::policy<boost::math::policies::promote_double<false>>>;

}  // namespace

CountTest test_count(std::string what, std::int64_t observed, std::int64_t trials, double chance) {
  const auto count = static_cast<double>(observed);
  const Binomial binomial(static_cast<double>(trials), std::clamp(chance, 0.0, 1.0));
  const double at_most = cdf(binomial, count);
  const double at_least = observed == 0 ? 1 : cdf(complement(binomial, count - 1));
  return {std::move(what), trials, observed, mean(binomial),
          std::min(1.0, 2 * std::min(at_most, at_least))};
}

CountTest test_sum(std::string what, std::int64_t sum, double sum_of_squares, std::int64_t trials,
                   double mean) {
  const auto total = static_cast<double>(sum);
  const double expected = mean * static_cast<double>(trials);
  const double variance =
      std::max(sum_of_squares - total * total / static_cast<double>(trials), 1.0);
  return {std::move(what), trials, sum, expected,
          std::erfc(std::abs(total - expected) / std::sqrt(2 * variance))};
}

Fit judge(const std::vector<CountTest>& tests) {
  Fit fit;
  fit.comparisons = std::ssize(tests);
  for (const CountTest& test : tests) {
    if (test.p_value * static_cast<double>(tests.size()) < fit.false_alarm_rate)
      fit.mismatches.push_back(test);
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
