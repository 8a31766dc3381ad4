// Delta debugging: removes halves, then quarters and so on, for as long as the failure stays.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

namespace cairn {

// `try_without(begin, end)` keeps the removal if the failure stays. It works from the back, since
// what comes later seldom matters to what comes before.
inline void remove_chunks(const std::function<std::int64_t()>& size, std::int64_t least_chunk,
                          const bool& stopped,
                          const std::function<void(std::int64_t, std::int64_t)>& try_without) {
  for (std::int64_t chunk = size(); chunk >= least_chunk;
       chunk = chunk > 2 ? (chunk + 1) / 2 : chunk - 1) {
    for (std::int64_t end = size(); end > 0 && !stopped; end = std::min(end - chunk, size()))
      try_without(std::max<std::int64_t>(end - chunk, 0), end);
  }
}

template <class List>
List without(List list, std::int64_t begin, std::int64_t end) {
  list.erase(list.begin() + begin, list.begin() + end);
  return list;
}

}  // namespace cairn
