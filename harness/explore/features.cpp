#include "harness/explore/features.hpp"

#include <algorithm>
#include <bit>

namespace cairn {

std::string without_numbers(std::string_view text) {
  std::string plain;
  bool in_number = false;
  for (const char letter : text) {
    const bool is_digit = letter >= '0' && letter <= '9';
    if (!is_digit || !in_number) plain += is_digit ? 'N' : letter;
    in_number = is_digit;
  }
  return plain;
}

std::uint64_t roughly(std::int64_t number, std::uint64_t exact_below, int leading_bits) {
  const std::uint64_t size =
      number < 0 ? -static_cast<std::uint64_t>(number) : static_cast<std::uint64_t>(number);
  const int dropped =
      size < exact_below ? 0 : std::max(0, static_cast<int>(std::bit_width(size)) - leading_bits);
  return size >> dropped << dropped << 1U | (number < 0 ? 1U : 0U);
}

}  // namespace cairn
