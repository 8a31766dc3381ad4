// The one exception for bad input. A broken assumption is an assertion instead.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace cairn {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  // Zero bytes are spelt out, since `what` would end at the first.
  explicit Error(const std::string& message);
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cairn
