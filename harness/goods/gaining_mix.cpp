#include "harness/goods/gaining_mix.hpp"
#include <array>
#include <cmath>
#include <numeric>
#include <set>

namespace cairn {

namespace {

// A small integer programme. GLPK would bring the GPL with it, and CLP is a large library for
// problems of a few dozen columns.
using Real = long double;
using Row = std::vector<Real>;  // Coefficients, and last the least that their sum may be.

constexpr Real tolerance = 1e-14L;
constexpr int most_nodes = 400;  // For each of these.
// Small mixes come first, since a dive that begins with the wrong exchange may find no bottom.
constexpr std::array<Real, 4> most_sums{4, 16, 64, 1e18L};

// The least sum of x >= 0 that meets all rows, by the dual simplex method with Bland's rule.
std::optional<Row> solve(std::vector<Row> rows, std::size_t columns) {
  // Each row gives one basic variable in terms of the others; the last one gives the sum.
  std::vector<std::size_t> outside(columns);
  std::vector<std::size_t> basic(rows.size());
  std::iota(outside.begin(), outside.end(), 0);
  std::iota(basic.begin(), basic.end(), columns);
  for (Row& row : rows) row.back() = -row.back();
  rows.emplace_back(columns + 1, 1);
  for (std::size_t pivots = 0; pivots < 50 * (columns + basic.size()); ++pivots) {
    std::optional<std::size_t> leaving;
    for (std::size_t i = 0; i < basic.size(); ++i) {
      if (rows[i].back() < -tolerance && (!leaving || basic[i] < basic[*leaving])) leaving = i;
    }
    if (!leaving) {
      Row x(columns);
      for (std::size_t i = 0; i < basic.size(); ++i) {
        if (basic[i] < columns) x[basic[i]] = rows[i].back();
      }
      return x;
    }
    Row& pivot = rows[*leaving];
    std::optional<std::size_t> entering;
    const auto rank = [&](std::size_t j) {
      return std::pair(rows.back()[j] / pivot[j], outside[j]);
    };
    for (std::size_t j = 0; j < columns; ++j) {
      if (pivot[j] > tolerance && (!entering || rank(j) < rank(*entering))) entering = j;
    }
    if (!entering) return std::nullopt;
    const Real scale = std::exchange(pivot[*entering], -1);
    std::vector<std::size_t> filled;  // Few are, as an exchange has few kinds.
    for (std::size_t j = 0; j <= columns; ++j) {
      if (pivot[j] == 0) continue;
      pivot[j] /= -scale;
      filled.push_back(j);
    }
    for (Row& row : rows) {
      if (&row == &pivot || row[*entering] == 0) continue;
      const Real factor = std::exchange(row[*entering], 0);
      for (const std::size_t j : filled) row[j] += factor * pivot[j];
    }
    std::swap(basic[*leaving], outside[*entering]);
  }
  return std::nullopt;
}

class Search {
 public:
  Search(std::vector<const Yield*> yields, const std::vector<std::int64_t>& most)
      : yields_(std::move(yields)) {
    const std::size_t columns = yields_.size();
    std::map<std::size_t, Row> by_resource;
    Row gain(columns + 1);
    gain.back() = 1;
    for (std::size_t j = 0; j < columns; ++j) {
      for (const auto& [resource, amount] : *yields_[j]) {
        by_resource.try_emplace(resource, columns + 1).first->second[j] = static_cast<Real>(amount);
        gain[j] += static_cast<Real>(amount);
      }
    }
    for (auto& each : by_resource) rows_.push_back(std::move(each.second));
    rows_.push_back(gain);
    for (Row& row : rows_) {
      const Real largest =
          std::abs(std::ranges::max(row, {}, [](Real value) { return std::abs(value); }));
      for (Real& value : row) value /= largest > 0 ? largest : 1;
    }
    if (!solve(rows_, columns)) return;  // As it is for most games, whatever the bounds.
    for (std::size_t j = 0; j < columns; ++j)
      rows_.push_back(bound(j, -1, static_cast<Real>(most[j])));
    for (const Real most_sum : most_sums) {
      std::tie(nodes_, most_sum_) = std::pair(0, most_sum);
      if (best.empty()) branch();
    }
  }

  std::vector<std::int64_t> best;

 private:
  Row bound(std::size_t column, Real sign, Real value) const {
    Row row(yields_.size() + 1);
    row[column] = sign;
    row.back() = sign * value;
    return row;
  }

  void branch() {
    const std::optional<Row> x =
        ++nodes_ <= most_nodes ? solve(rows_, yields_.size()) : std::nullopt;
    if (!x || std::accumulate(x->begin(), x->end(), Real{0}) > most_sum_ + 0.001L) return;
    const auto fraction = [](Real value) {
      return std::abs(value - std::round(value)) / std::max<Real>(value, 1);
    };
    const auto part =
        std::ranges::find_if(*x, [&](Real value) { return fraction(value) > 100 * tolerance; });
    if (part == x->end()) return consider(*x);
    for (const Real sign : {1, -1}) {
      rows_.push_back(bound(static_cast<std::size_t>(part - x->begin()), sign,
                            sign > 0 ? std::ceil(*part) : std::floor(*part)));
      branch();
      rows_.pop_back();
    }
  }

  void consider(const Row& x) {
    std::vector<std::int64_t> times;
    Yield sum;
    for (std::size_t j = 0; j < x.size(); ++j) {
      times.push_back(std::llround(x[j]));
      for (const auto& [resource, amount] : *yields_[j]) sum[resource] += amount * times.back();
    }
    if (!gains(sum)) return;
    best = times;
    most_sum_ = static_cast<Real>(std::accumulate(best.begin(), best.end(), std::int64_t{-1}));
  }

  std::vector<const Yield*> yields_;
  std::vector<Row> rows_;
  int nodes_ = 0;
  Real most_sum_ = 0;
};

// An exchange that spends what none of the others makes is in no such mix.
void leave_out_the_hopeless(const std::vector<const Yield*>& yields,
                            std::vector<std::int64_t>& most) {
  for (bool changed = true; std::exchange(changed, false);) {
    std::set<std::size_t> made;
    for (std::size_t j = 0; j < yields.size(); ++j) {
      for (const auto& [resource, amount] : *yields[j]) {
        if (amount > 0 && most[j] > 0) made.insert(resource);
      }
    }
    for (std::size_t j = 0; j < yields.size(); ++j) {
      const bool makes =
          std::ranges::any_of(*yields[j], [](const auto& each) { return each.second > 0; });
      const bool lacks = std::ranges::any_of(*yields[j], [&](const auto& each) {
        return each.second < 0 && !made.contains(each.first);
      });
      if (lacks || !makes) changed = std::exchange(most[j], 0) > 0 || changed;
    }
  }
}

}  // namespace

std::vector<std::int64_t> find_gaining_mix(const std::vector<const Yield*>& yields,
                                           std::vector<std::int64_t> most) {
  leave_out_the_hopeless(yields, most);
  std::vector<const Yield*> kept;
  std::vector<std::int64_t> bounds;
  for (std::size_t j = 0; j < yields.size(); ++j) {
    if (most[j] == 0) continue;
    kept.push_back(yields[j]);
    bounds.push_back(most[j]);
  }
  const std::vector<std::int64_t> found = kept.empty() ? bounds : Search(kept, bounds).best;
  if (found.empty()) return {};
  for (auto next = found.begin(); std::int64_t & times : most) times = times > 0 ? *next++ : 0;
  return most;
}

bool gains(const Yield& yield) {
  return std::ranges::none_of(yield, [](const auto& each) { return each.second < 0; }) &&
         std::ranges::any_of(yield, [](const auto& each) { return each.second > 0; });
}

}  // namespace cairn
