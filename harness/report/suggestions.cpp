#include "harness/report/suggestions.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "harness/report/lines.hpp"

namespace cairn {

std::string shell_path(std::string_view path) {
  return shell_word(fmt::format("{}{}", path.starts_with('-') ? "./" : "", path));
}

std::string free_name(std::string_view stem, std::string_view extension) {
  std::string name = fmt::format("{}{}", stem, extension);
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(name, ignored); ++number)
    name = fmt::format("{}-{}{}", stem, number, extension);
  return name;
}

}  // namespace cairn
