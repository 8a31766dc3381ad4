#include "sim/core/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "sim/core/text.hpp"

namespace cairn {
namespace {

// Keep a hint cheap, whatever the size of the pack.
constexpr std::size_t compared_bytes = 40;
constexpr std::size_t compared_names = 2'000;
// So few are listed, if none is near.
constexpr std::size_t listed_names = 8;

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

bool is_misspelling(std::string_view given, std::string_view meant) {
  const std::string a = lowercase(given.substr(0, compared_bytes));
  const std::string b = lowercase(meant.substr(0, compared_bytes));
  const auto extends = [](const std::string& longer, const std::string& shorter) {
    return longer.starts_with(shorter) && longer.size() <= shorter.size() + 3;
  };
  const std::size_t distance = edit_distance(a, b);
  return distance <= 1 || extends(a, b) || extends(b, a) ||
         (distance == 2 && std::is_permutation(a.begin(), a.end(), b.begin(), b.end()));
}

std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string_view>& known) {
  const std::string wanted = lowercase(name.substr(0, compared_bytes));
  std::string hint;
  std::size_t least = compared_bytes + 1;
  for (std::size_t i = 0; i < std::min(known.size(), compared_names); ++i) {
    const std::string candidate = lowercase(known[i].substr(0, compared_bytes));
    const bool abbreviated =
        wanted.size() >= 3 && candidate != wanted && candidate.starts_with(wanted);
    const std::size_t distance = abbreviated ? 1 : edit_distance(wanted, candidate);
    if (distance >= least) continue;
    least = distance;
    hint = fmt::format("; did you mean {}?", quote(known[i]));
  }
  if (!known.empty() && known.size() <= listed_names && 2 * least > wanted.size()) {
    hint = "; known:";
    for (const std::string_view each : known)
      hint += (hint.ends_with('"') ? ", " : " ") + quote(each);
  }
  return fmt::format("unknown {} {}{}", what, quote(name), hint);
}

}  // namespace cairn
