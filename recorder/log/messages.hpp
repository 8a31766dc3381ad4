// Records to and from Cap'n Proto messages.
#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "recorder/log/columns.hpp"

namespace cairn {

std::string encode(const Header& header);
std::string encode(const Inputs& inputs);
std::string encode(const Results& results);
std::string encode(const End& end);

struct NewerFormat {
  std::uint32_t version;
};

using Record = std::variant<Header, Inputs, Results, End, NewerFormat>;

// Takes the first message off `content`, which must be aligned to 8 bytes. Throws Damage.
Record decode(std::string_view& content);

}  // namespace cairn
