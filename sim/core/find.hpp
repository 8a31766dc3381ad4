// Linear searches, for the short lists that runs are made of. `std::ranges` would do, but
// libc++ 14, with which the sim must build too, lacks its algorithms.
#pragma once

#include <algorithm>
#include <iterator>

namespace cairn {

// The first element whose `member` equals `wanted`, or null.
template <class Range, class Member, class Wanted>
auto* find_by(Range& range, Member member, const Wanted& wanted) {
  const auto found = std::find_if(std::begin(range), std::end(range),
                                  [&](const auto& each) { return each.*member == wanted; });
  return found == std::end(range) ? nullptr : &*found;
}

template <class Range, class Wanted>
bool contains(const Range& range, const Wanted& wanted) {
  return std::find(std::begin(range), std::end(range), wanted) != std::end(range);
}

}  // namespace cairn
