// Words of the commands that are suggested to the user, which must run as they are printed.
#pragma once

#include <string>
#include <string_view>

namespace cairn {

// As `shell_word`, and never taken for a flag.
std::string shell_path(std::string_view path);
// "small.cairn", or "small-2.cairn" if that exists.
std::string free_name(std::string_view stem, std::string_view extension);

}  // namespace cairn
