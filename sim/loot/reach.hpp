// Warnings about definitions that no source can ever drop.
#pragma once

#include <span>

#include "sim/loot/roller.hpp"

namespace cairn::loot {

// `given` are the places of items that players get without a drop.
void warn_of_unreachable(const Pack& pack, std::vector<Source> sources,
                         std::span<const std::size_t> given, Problems& problems);

}  // namespace cairn::loot
