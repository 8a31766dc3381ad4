#include "harness/explore/features.hpp"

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

}  // namespace cairn
