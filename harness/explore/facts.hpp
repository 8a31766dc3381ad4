// What the explorer reads in a state or an event, of which it knows nothing but that it is JSON.
#pragma once

#include "harness/explore/features.hpp"
#include "sim/core/game.hpp"

namespace cairn {

// One field's value, two neighbouring fields' values, or a list's length. The elements of a list
// share their families, and so do members whose keys are numbers.
struct Fact {
  Feature family = 0;
  Feature value = 0;
  Feature coarse_value = 0;  // Zero for two fields.

  bool is_of_one_field() const { return coarse_value != 0; }
  auto operator<=>(const Fact&) const = default;  // NOLINT(modernize-use-nullptr): no pointer here.
};

// The values that one field has, of which an argument may want one.
struct Pool {
  Feature key = 0;
  std::vector<Value> values{};
};

struct Facts {
  std::vector<Fact> list;         // Sorted.
  std::map<Feature, Pool> pools;  // By family.
};

Facts read_facts(const Value& tree, Feature root, const GameInfo& info);

}  // namespace cairn
