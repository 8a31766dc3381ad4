// Enums that are written as words, and hints for words that were misspelt.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace cairn {

// An enum is named when `names_of(value)`, declared beside it, lists its words in order.
template <class T>
concept NamedEnum = std::is_enum_v<T> && requires(T value) {
  names_of(value);
};

template <NamedEnum T>
constexpr std::string_view name_of(T value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum T>
std::vector<std::string_view> all_names() {
  const auto names = names_of(T{});
  return {names.begin(), names.end()};
}

template <class Range, class Member>
std::vector<std::string_view> names_in(const Range& range, Member member) {
  std::vector<std::string_view> names;
  names.reserve(range.size());
  for (const auto& each : range) names.emplace_back(each.*member);
  return names;
}

// Whether they differ only by case, an ending, or one letter that is wrong, missing or misplaced.
bool is_misspelling(std::string_view given, std::string_view meant);

// `unknown verb "mvoe"; did you mean "move"?`
std::string unknown_name(std::string_view what, std::string_view name,
                         const std::vector<std::string_view>& known);

}  // namespace cairn
