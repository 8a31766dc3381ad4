#include "recorder/log/seed.hpp"

#include <array>
#include <random>

#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

std::optional<Seed> seed_in(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X"))
    return parse_integer<Seed>(text.substr(2), 16);
  if (!text.starts_with('-')) return parse_integer<Seed>(text);
  const auto negative = parse_integer<std::int64_t>(text);
  return negative ? std::optional(static_cast<Seed>(*negative)) : std::nullopt;
}

std::string complaint(std::string_view text) {
  const bool scientific = text.find_first_not_of("0123456789.eE+-") == std::string_view::npos &&
                          text.find_first_of("eE") != std::string_view::npos;
  if (scientific) {
    return fmt::format(
        "the seed {} has passed through a floating-point number, and digits were "
        "lost; log seeds as strings",
        quote(text));
  }
  return fmt::format(
      "{} is not a seed: expected a decimal number up to {}, hex with 0x, or a "
      "negative 64-bit number",
      quote(text), ~Seed{0});
}

}  // namespace

Seed parse_seed(std::string_view text, const std::string& origin) {
  const auto seed = seed_in(text);
  if (!seed) fail("{}: {}", origin, complaint(text));
  return *seed;
}

Seed read_seed(const Node& node) {
  const auto whole = node.value().whole();
  const std::string text = whole ? std::to_string(*whole) : to_text(node.value());
  const auto seed = seed_in(text);
  if (!seed) node.error(complaint(text));
  return seed.value_or(0);
}

bool looks_rounded(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const auto number = parse_integer<Seed>(text);
  if (!number || *number <= Seed{1} << 53U || !text.ends_with('0')) return false;
  // JavaScript prints the shortest digits that identify the double, and pads them with zeros.
  std::array<char, 32> buffer{};
  std::to_chars(buffer.begin(), buffer.end(), static_cast<double>(*number),
                std::chars_format::scientific);
  std::string digits(split(buffer.data(), 'e').front());
  std::erase(digits, '.');
  digits.resize(text.size(), '0');
  return digits == text;
}

Seed random_seed(int bits) {
  std::random_device source;
  return std::uniform_int_distribution<Seed>()(source) >> static_cast<unsigned>(64 - bits);
}

}  // namespace cairn
