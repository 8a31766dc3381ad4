// How often things turned out so: that a guess was accepted, that a field of the state changed.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <vector>
#include "harness/explore/features.hpp"
#include "recorder/stock.hpp"

namespace cairn {

class Rates {
 public:
  struct Rate {
    std::uint64_t tries = 0;
    std::uint64_t hits = 0;

    // A half while nothing is known.
    double estimate() const {
      return (static_cast<double>(hits) + 1) / (static_cast<double>(tries) + 2);
    }
  };

  Rate of(Feature what) const {
    const auto known = rates_.find(what);
    return known != rates_.end() ? known->second.all : Rate();
  }
  void note(Feature what, bool hit) { note_hits(what, hit ? 1 : 0); }
  // True the first time, in any worker that has heard of the others.
  bool is_first(Feature what) {
    note(what, true);
    return of(what).tries == 1;
  }
  void note_hits(Feature what, std::uint64_t hits) {
    Entry& entry = rates_[what];
    for (Rate* rate : {&entry.all, &entry.untold}) *rate = {rate->tries + 1, rate->hits + hits};
  }

  // What has been noted since the last call, for `add` in another process.
  std::vector<std::int64_t> take_news() {
    std::vector<std::int64_t> news;
    for (auto& [what, entry] : rates_) {
      const Rate rate = std::exchange(entry.untold, {});
      if (rate.tries > 0)
        news.insert(news.end(), {what, static_cast<std::int64_t>(rate.tries),
                                 static_cast<std::int64_t>(rate.hits)});
    }
    return news;
  }
  void add(const std::vector<std::int64_t>& news) {
    for (std::size_t i = 0; i + 2 < news.size(); i += 3) {
      Rate& rate = rates_[static_cast<Feature>(news[i])].all;
      rate.tries += static_cast<std::uint64_t>(news[i + 1]);
      rate.hits += static_cast<std::uint64_t>(news[i + 2]);
    }
  }

 private:
  struct Entry {
    Rate all;
    Rate untold;
  };

  boost::unordered_flat_map<Feature, Entry> rates_;
};

}  // namespace cairn
