// Tells a state that is laid out otherwise from one that holds other values.
#pragma once

#include "sim/core/difference.hpp"

namespace cairn {

// `players[2].bag.item7.count` as `players.bag.count`: without indices, and keys that hold digits.
std::string field_of(std::string_view path);

// A field that one side has nowhere, or has as another type, if the two differ in no other way.
std::optional<std::string> changed_shape(const Value& left, const Value& right,
                                         std::span<const std::string> ignored_fields);

// Whether two states have the same fields at the top, so that one build may load the other's.
bool have_one_layout(const Value& left, const Value& right);

}  // namespace cairn
