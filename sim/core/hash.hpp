// The hash of a state: the same on every CPU, and cheap enough to take at every tick.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "sim/core/fields.hpp"

namespace cairn {

// Names the encoding below. Logs with another scheme have their state checks skipped.
constexpr std::string_view hash_scheme = "xxh3-words-1";

std::uint64_t hash_bytes(std::string_view bytes);

// Encodes values as little-endian 32-bit words, and hashes those in blocks with XXH3.
class Hasher {
 public:
  template <class T>
  [[gnu::flatten]] void add(const T& data) {
    if constexpr (Described<T>) {
      each_field(data, [this](std::string_view /*name*/, const auto& field) { this->add(field); });
    } else if constexpr (is_a<T, std::vector> || is_a<T, std::map>) {
      add_word(static_cast<std::uint32_t>(data.size()));
      for (const auto& element : data) add(element);
    } else if constexpr (is_a<T, std::pair>) {
      add(data.first);
      add(data.second);
    } else if constexpr (is_a<T, std::optional>) {
      add(data.has_value());
      if (data) add(*data);
    } else if constexpr (is_a<T, Section>) {
      add(data.hash());
    } else if constexpr (std::is_same_v<T, std::string>) {
      add(hash_bytes(data));
    } else if constexpr (std::is_floating_point_v<T>) {
      add(std::bit_cast<std::uint64_t>(static_cast<double>(data)));
    } else {
      add_word(static_cast<std::uint32_t>(data));
      if constexpr (sizeof(T) == 8) {
        add_word(static_cast<std::uint32_t>(static_cast<std::uint64_t>(data) >> 32U));
      }
    }
  }

  std::uint64_t digest() const;

 private:
  void add_word(std::uint32_t word) {
    if (used_ >= words_.size()) start_next_block();
    words_[used_++] = std::endian::native == std::endian::little ? word : __builtin_bswap32(word);
  }

  void start_next_block();

  std::array<std::uint32_t, 256> words_;
  std::size_t used_ = 0;
};

template <class T>
std::uint64_t hash_of(const T& data) {
  Hasher hasher;
  hasher.add(data);
  return hasher.digest();
}

// A part of the state that seldom changes. It is hashed again only after `edit`, so a reference
// from `edit` must not be kept from one tick to the next.
template <class T>
class Section {
 public:
  using value_type = T;

  const T& operator*() const { return data_; }
  const T* operator->() const { return &data_; }

  T& edit() {
    stale_ = true;
    return data_;
  }

  std::uint64_t hash() const {
    if (stale_) hash_again();
    return hash_;
  }

 private:
  [[gnu::noinline]] void hash_again() const {
    hash_ = hash_of(data_);
    stale_ = false;
  }

  T data_{};
  mutable std::uint64_t hash_ = 0;
  mutable bool stale_ = true;
};

}  // namespace cairn
