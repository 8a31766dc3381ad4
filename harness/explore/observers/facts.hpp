// What the explorer reads in a state or an event, of which it knows nothing but that it is JSON.
#pragma once

#include <boost/container/static_vector.hpp>

#include "harness/explore/features.hpp"
#include "sim/core/game.hpp"

namespace cairn::explore {

// One field's value, two neighbouring fields' values, or a list's length. The elements of a list
// share their families, and so do members whose keys are numbers.
struct Fact {
  Feature family = 0;
  Feature value = 0;
  Feature coarse_value = 0;  // Zero for two fields.

  bool is_of_one_field() const { return coarse_value != 0; }
  bool operator==(const Fact&) const = default;
  bool operator<(const Fact& other) const {
    return rank() != other.rank() ? rank() < other.rank() : coarse_value < other.coarse_value;
  }
  std::uint64_t rank() const { return std::uint64_t{family} << 32U | value; }
};

// The values that one field has, of which an argument may want one.
struct Pool {
  Feature key = 0;
  std::vector<Value> values{};
};

// Two or three whole numbers side by side, such as a block's place.
struct Tuple {
  Feature family = 0;
  Feature key = 0;  // Of the first, and zero in a list.
  boost::container::static_vector<std::int64_t, 3> numbers{};
};

class Facts {
 public:
  void pool(Feature family, Feature key, const Value& value);
  // By family. They are sorted out when they are first asked for, as few are.
  const std::map<Feature, Pool>& pools() const;

  std::vector<Fact> list;  // Sorted.
  std::vector<Tuple> tuples;

 private:
  mutable std::vector<std::pair<std::pair<Feature, Feature>, Value>> loose_;  // Family and key.
  mutable std::map<Feature, Pool> pools_;
};

Facts read_facts(const Value& tree, Feature root, const GameInfo& info);

}  // namespace cairn::explore
