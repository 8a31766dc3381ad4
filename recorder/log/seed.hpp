// Seeds as people and other languages write them.
#pragma once

#include <string>
#include <string_view>

#include "sim/core/game.hpp"

namespace cairn {

// Decimal, hex with 0x, or a negative 64-bit number in two's complement. `origin` opens errors.
Seed parse_seed(std::string_view text, const std::string& origin);
// The same from JSON, where it may be a string or a whole number.
Seed read_seed(const Node& node);

// Whether this is what JavaScript prints for a number too large for it to hold.
bool looks_rounded(std::string_view text);

Seed random_seed(int bits);

// The seeds of many runs from one seed, unrelated even for neighbours (SplitMix64).
constexpr Seed derive_seed(Seed seed, std::uint64_t index, int bits = 64) {
  const auto mix = [](std::uint64_t word) {
    word = (word ^ (word >> 30U)) * 0xBF58476D1CE4E5B9;
    word = (word ^ (word >> 27U)) * 0x94D049BB133111EB;
    return word ^ (word >> 31U);
  };
  return mix(mix(seed) + (index + 1) * 0x9E3779B97F4A7C15) >> static_cast<unsigned>(64 - bits);
}

}  // namespace cairn
