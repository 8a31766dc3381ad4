// The PCG generator of Go's math/rand/v2, so that a seed logged by a Go server means the same here.
#pragma once

#include <cstdint>
#include <iterator>

#include "sim/core/fields.hpp"

namespace cairn {

struct WideProduct {
  std::uint64_t high;
  std::uint64_t low;
};

inline WideProduct multiply_wide(std::uint64_t a, std::uint64_t b) {
#ifdef __SIZEOF_INT128__
  return {static_cast<std::uint64_t>((static_cast<__uint128_t>(a) * b) >> 64U), a * b};
#else
  constexpr std::uint64_t half = 0xFFFFFFFF;
  const std::uint64_t first = (a >> 32U) * (b & half) + (((a & half) * (b & half)) >> 32U);
  const std::uint64_t second = (a & half) * (b >> 32U) + (first & half);
  return {(a >> 32U) * (b >> 32U) + (first >> 32U) + (second >> 32U), a * b};
#endif
}

struct Pcg {
  std::uint64_t high = 0;
  std::uint64_t low = 0;
  CAIRN_FIELDS(high, low)

  static Pcg seeded(std::uint64_t seed) { return {seed, seed}; }

  std::uint64_t next() {
    constexpr WideProduct multiplier{0x2360ED051FC65DA4, 0x4385DF649FCCF645};
    constexpr WideProduct increment{0x5851F42D4C957F2D, 0x14057B7EF767814F};
    const WideProduct product = multiply_wide(low, multiplier.low);
    high = product.high + high * multiplier.low + low * multiplier.high + increment.high;
    low = product.low + increment.low;
    high += low < product.low ? 1 : 0;

    std::uint64_t word = high ^ (high >> 32U);
    word *= 0xDA942042E4DD58B5;
    word ^= word >> 48U;
    return word * (low | 1U);
  }

  std::uint64_t below(std::uint64_t bound) {
    if ((bound & (bound - 1)) == 0) return next() & (bound - 1);
    WideProduct product = multiply_wide(next(), bound);
    // The remainder is below the bound, so the first test nearly always saves the division.
    while (product.low < bound && product.low < (0 - bound) % bound) {
      product = multiply_wide(next(), bound);
    }
    return product.high;
  }

  // The list must not be empty.
  template <class List>
  auto& one_of(List& list) {
    return *std::next(std::begin(list), static_cast<std::ptrdiff_t>(below(std::size(list))));
  }
};

}  // namespace cairn
