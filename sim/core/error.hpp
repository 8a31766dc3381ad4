// The one exception for bad input. A broken assumption is an assertion instead.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace cairn {

class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace cairn
