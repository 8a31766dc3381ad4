// What a worker tells is gathered in memory that it shares with its supervisor, and goes through
// the pipe only when that is full. So nothing is lost in a crash, and the supervisor seldom wakes.
#pragma once

#include <array>
#include <atomic>
#include <string>
#include <string_view>

namespace cairn {

class Outbox {
 public:
  static constexpr std::size_t capacity = 32'768;

  // In the worker.
  void put(std::string_view bytes, int pipe);
  // Once it has ended, at whatever point: adds what is missing from all that the pipe has brought.
  void complete(std::string& told) const;

 private:
  std::atomic<std::size_t> piped_ = 0;  // The bytes that come before these.
  std::atomic<std::size_t> size_ = 0;
  std::array<char, capacity> bytes_;
};

}  // namespace cairn
