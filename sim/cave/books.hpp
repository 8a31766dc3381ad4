// The cave's items as goods, for cairn's book-keeping.
#pragma once

#include "sim/cave/state.hpp"
#include "sim/core/goods.hpp"

namespace cairn::cave {

Goods as_goods(const Item& item);
std::vector<Goods> as_goods(const Items& items);

// Tells who holds what, and only where that has changed since it last told.
class HoldingsReport {
 public:
  Holdings changes(const State& state);

 private:
  std::vector<std::uint64_t> gear_hashes_;  // By player number.
  std::uint64_t piles_hash_ = 0;
  std::map<PileId, std::uint64_t> item_hashes_;
};

}  // namespace cairn::cave
