// One machine's share of a campaign. Units of work are dealt out in turn.
#pragma once

#include "sim/core/fields.hpp"

namespace cairn {

struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  CAIRN_FIELDS(index, count)

  // How many of these units are this shard's, and which is its Nth.
  std::uint64_t share_of(std::uint64_t units) const {
    return units / count + (units % count > index ? 1 : 0);
  }
  std::uint64_t unit(std::uint64_t nth) const { return nth * count + index; }
};

// "2/8"
Shard parse_shard(std::string_view text);

}  // namespace cairn
