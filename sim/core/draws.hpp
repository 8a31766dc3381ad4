// The two kinds of draw that loot is made of, and an account of each for those who ask.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/fields.hpp"

namespace cairn {

struct Range {
  int min = 0;
  int max = 0;

  bool holds(std::int64_t value) const { return value >= min && value <= max; }
  bool operator==(const Range&) const = default;
};

struct DrawRow {
  std::string name;
  std::int64_t weight = 0;
  std::string left_out{};  // Why it has no weight in this draw.
  CAIRN_FIELDS(name, weight, left_out)
};

struct Draw {
  std::string what;
  int depth = 0;           // Of nested tables.
  std::int64_t bound = 0;  // Zero if there was nothing to choose from, and so no draw.
  std::int64_t drawn = 0;
  std::string result{};
  std::vector<DrawRow> rows{};  // Of a weighted choice.
  CAIRN_FIELDS(what, depth, bound, drawn, result, rows)
};

using Draws = std::vector<Draw>;

// The row that a number below the total weight stands for.
template <class WeightOf>
std::size_t row_for(std::int64_t drawn, const WeightOf& weight_of) {
  for (std::size_t row = 0;; ++row) {
    const std::int64_t weight = weight_of(row);
    if (drawn < weight) return row;
    drawn -= weight;
  }
}

// Draws from a generator. With an account to keep, it calls the functions that describe each draw.
template <class Generator>
class Dice {
 public:
  Dice(Generator& generator, Draws* account) : generator_(generator), account_(account) {}

  // Draws even when min equals max.
  int between(Range range, std::string_view what) {
    const std::int64_t bound = std::int64_t{range.max} - range.min + 1;
    const std::int64_t drawn = below(bound);
    const auto value = static_cast<int>(range.min + drawn);
    if (account_ != nullptr) note_range(what, bound, drawn, value);
    return value;
  }

  // Chooses among `count` rows by weight, and draws even for one row. With no weight at all it
  // draws nothing and gives `count`.
  template <class WeightOf, class DescribeRow>
  std::size_t choose(std::string_view what, std::size_t count, const WeightOf& weight_of,
                     const DescribeRow& describe_row) {
    std::int64_t total = 0;
    for (std::size_t row = 0; row < count; ++row) total += weight_of(row);
    const std::int64_t drawn = total > 0 ? below(total) : 0;
    const std::size_t chosen = total > 0 ? row_for(drawn, weight_of) : count;
    if (account_ != nullptr) {
      account_->push_back({std::string(what), depth, total, drawn, "nothing"});
      Draw& draw = account_->back();
      for (std::size_t row = 0; row < count; ++row) draw.rows.push_back(describe_row(row));
      if (chosen < count) draw.result = draw.rows[chosen].name;
    }
    return chosen;
  }

  int depth = 0;

 private:
  std::int64_t below(std::int64_t bound) {
    return static_cast<std::int64_t>(generator_.below(static_cast<std::uint64_t>(bound)));
  }

  void note_range(std::string_view what, std::int64_t bound, std::int64_t drawn, int value) {
    account_->push_back({std::string(what), depth, bound, drawn, std::to_string(value)});
  }

  Generator& generator_;
  Draws* account_;
};

}  // namespace cairn
