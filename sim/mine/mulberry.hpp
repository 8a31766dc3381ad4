// The mine's generator, mulberry32.
#pragma once

#include <cstdint>

#include "sim/core/fields.hpp"

namespace cairn::mine {

struct Mulberry {
  std::uint32_t state = 0;
  CAIRN_FIELDS(state)

  std::uint32_t next() {
    state += 0x6D2B79F5;
    std::uint32_t word = (state ^ (state >> 15U)) * (state | 1U);
    word ^= word + (word ^ (word >> 7U)) * (word | 61U);
    return word ^ (word >> 14U);
  }

  std::uint64_t below(std::uint64_t bound) { return next() % bound; }
};

}  // namespace cairn::mine
