#include "sim/core/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace cairn {

std::uint64_t hash_bytes(std::string_view bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::uint64_t Hasher::digest() const { return XXH3_64bits(words_.data(), used_ * 4); }

void Hasher::start_next_block() {
  const std::uint64_t so_far = digest();
  used_ = 0;
  add(so_far);
}

}  // namespace cairn
