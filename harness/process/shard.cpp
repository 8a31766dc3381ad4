#include "harness/process/shard.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace cairn {

Shard parse_shard(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '/');
  const auto index = parse_integer<std::uint32_t>(parts.front());
  const auto count = parse_integer<std::uint32_t>(parts.back());
  if (parts.size() != 2 || !index || !count || *index >= *count) {
    fail("--shard {}: expected I/N, with I from 0 and below N", quote(text));
  }
  return {*index, *count};
}

}  // namespace cairn
