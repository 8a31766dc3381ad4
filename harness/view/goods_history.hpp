// Who held how much of what at every tick, and what the ledger made of it.
#pragma once

#include "harness/kit/checker.hpp"
#include "recorder/stock.hpp"

namespace cairn {

class GoodsHistory {
 public:
  // The stock has just taken the opening balance, which counts as tick -1.
  explicit GoodsHistory(const Stock& stock);

  // The stock has just taken this step's changes.
  void hear(const Step& step);
  // `lots`, `moves` and `entered`. Counts are text, to be exact.
  Value data() const;

 private:
  void move(Tick tick, const std::string& holder, const Lot& lot);

  const Stock& stock_;
  std::map<std::array<std::string, 3>, std::size_t> places_;  // By holder, likeness and id.
  List lots_;
  List moves_;
  List entered_;
};

}  // namespace cairn
