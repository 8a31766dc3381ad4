// Where two values differ, field by field: `players[2].bag[0].quantity: 3 != 4`.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sim/core/json.hpp"
#include "sim/core/value.hpp"

namespace cairn {

struct Difference {
  std::string path;
  std::optional<Value> left;  // Nothing, where that side lacks the field.
  std::optional<Value> right;
};

struct DifferenceOptions {
  std::span<const std::string> ignored_fields{};
  std::size_t most = 20;
};

std::vector<Difference> differences(const Value& left, const Value& right,
                                    const DifferenceOptions& how = {});

std::string to_text(const Difference& difference);
std::vector<std::string> to_text(const std::vector<Difference>& differences);

}  // namespace cairn
