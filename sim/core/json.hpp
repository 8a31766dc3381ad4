// Values to and from JSON text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sim/core/problems.hpp"
#include "sim/core/value.hpp"

namespace cairn {

// A byte order mark and comments are allowed; a repeated key is an error. Gives nothing when the
// text cannot be read at all.
std::optional<Value> parse_json(std::string_view text, const std::string& file, Problems& problems);
// Throws instead. `origin` opens the message.
Value parse_json(std::string_view text, const std::string& origin);

std::string to_json(const Value& value);
std::string to_indented_json(const Value& value);
// As JSON, but a string comes without quotes.
std::string to_text(const Value& value);

// Within a string, whatever the letters around it.
constexpr bool stands_for_itself(char letter) {
  return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
}

bool is_utf8(std::string_view text);

}  // namespace cairn
