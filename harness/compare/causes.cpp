#include "harness/compare/causes.hpp"

#include <algorithm>

#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

std::string cause_of(std::string_view what, const std::set<std::string>& verbs) {
  return std::string(what) + (verbs.empty() ? "" : "@") +
         join(std::vector(verbs.begin(), verbs.end()), "+");
}

bool covers(std::string_view general, std::string_view cause) {
  const std::vector<std::string_view> wide = split(general, '@');
  const std::vector<std::string_view> narrow = split(cause, '@');
  if (wide.front() != narrow.front()) return false;
  if (wide.size() == 1 || narrow.size() == 1) return wide.size() == 1;
  return std::ranges::any_of(split(wide.back(), '+'), [&](std::string_view verb) {
    return contains(split(narrow.back(), '+'), verb);
  });
}

}  // namespace cairn
