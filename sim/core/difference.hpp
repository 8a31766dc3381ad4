// Where two values differ, field by field: `players[2].bag[0].quantity: 3 != 4`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/value.hpp"

namespace cairn {

struct Difference {
  std::string path;
  std::optional<Value> left;  // Nothing, where that side lacks the field.
  std::optional<Value> right;
};

struct Comparison {
  bool left_fields_only = false;  // So that a field added since a recording breaks no log.
  std::span<const std::string> ignored_fields{};
  std::size_t most = 20;
  std::string_view whole_field{};  // An object under this key is compared both ways all the same.
};

std::vector<Difference> differences(const Value& left, const Value& right,
                                    const Comparison& how = {});

std::string to_text(const Difference& difference);
std::vector<std::string> to_text(const std::vector<Difference>& differences);

}  // namespace cairn
