// A feature is a hash of something that a run may show: a value at a place in its state, a reason
// for a rejection, an order of verbs. Features of one sort are a family.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "sim/core/text.hpp"

namespace cairn::explore {

using Feature = std::uint32_t;

constexpr Feature combine(std::uint64_t first, std::uint64_t second) {
  std::uint64_t word = (first + 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U + second;
  word = (word ^ (word >> 31U)) * 0x94D049BB133111EBU;
  return static_cast<Feature>((word ^ (word >> 29U)) * 0xBF58476D1CE4E5B9U >> 32U);
}

template <class... More>
constexpr Feature combine(std::uint64_t first, std::uint64_t second, std::uint64_t third,
                          More... more) {
  return combine(combine(first, second), third, more...);
}

constexpr Feature feature_of(std::string_view text) {
  Feature feature = 0x811C9DC5U;
  for (const char letter : text)
    feature = (feature ^ static_cast<unsigned char>(letter)) * 0x1000193U;
  return feature;
}

// The same for "chest 3" and "chest 12".
inline Feature sort_of(const std::string& name) { return feature_of(without_numbers(name)); }

// That a holder of that sort gains, or loses.
constexpr Feature aspect_of_a_change(Feature sort, bool gains) { return combine(sort, gains); }

// In a set of kinds, which may take one for another.
constexpr std::uint32_t bit_of_a_kind(std::string_view kind) { return 1U << feature_of(kind) % 32; }

constexpr Feature magnitude(std::uint64_t count) {
  return static_cast<Feature>(std::bit_width(count));
}

// Small numbers are told apart. Of larger ones only this many leading bits count.
constexpr std::uint64_t roughly(std::int64_t number, std::uint64_t exact_below, int leading_bits) {
  const std::uint64_t size =
      number < 0 ? -static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
  const int dropped =
      size < exact_below ? 0 : std::max(0, static_cast<int>(std::bit_width(size)) - leading_bits);
  return size >> dropped << dropped << 1U | (number < 0 ? 1U : 0U);
}

}  // namespace cairn::explore
