// The cause of a difference between two builds: what differs, and in a game of turns the verbs of
// that tick, as in `goods_gained.item.count@sell`. Findings are grouped, and set aside, by it.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace cairn {

std::string cause_of(std::string_view what, const std::set<std::string>& verbs);

// A cause without verbs covers that difference under any verb. One with verbs must share one.
bool covers(std::string_view general, std::string_view cause);

}  // namespace cairn
