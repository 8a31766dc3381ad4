// Strings into and out of Cap'n Proto, whose own conversions end at a zero byte.
#pragma once

#include <capnp/blob.h>

#include <string>

namespace cairn {

inline capnp::Text::Reader as_text(const std::string& text) { return {text.c_str(), text.size()}; }
inline std::string text_of(capnp::Text::Reader text) { return {text.begin(), text.size()}; }

}  // namespace cairn
