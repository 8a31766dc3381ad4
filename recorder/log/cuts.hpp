// Where a frame's records are best cut into blocks for compression.
#pragma once

#include <string_view>
#include <vector>

namespace cairn {

// Each long column has frequencies of its own, and so gets a block of its own.
std::vector<std::size_t> column_cuts(std::string_view records);

}  // namespace cairn
