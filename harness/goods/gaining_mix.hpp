// Which exchanges, how often each, give more of something and no less of anything?
#pragma once

#include "harness/goods/books.hpp"

namespace cairn {

// Resource -> made less spent.
using Yield = std::map<std::size_t, Total>;

// How often to make each, at `most` so often, with few in all. Empty if there is no such mix, or
// none is found within a bounded search. Floating point only guides that: the answer is checked
// exactly.
std::vector<std::int64_t> find_gaining_mix(const std::vector<const Yield*>& yields,
                                           std::vector<std::int64_t> most);

bool gains(const Yield& yield);

}  // namespace cairn
