// What came of each verb in each cell of one world.
//
// An outcome is a reason for a rejection, or what an accepted action did. One that few cells have
// is local: "opened" or "locked", but not "no door here". A cell with one is worth a walk.
#pragma once

#include "harness/explore/navigator/gait.hpp"

namespace cairn::explore {

struct Sites {
  struct Site {
    std::map<std::uint32_t, std::set<Feature>> outcomes{};  // By verb.
    std::set<std::uint32_t> accepted{};
    std::set<std::set<Feature>> prices{};  // The kinds that it has taken for something.
    bool has_paid = false;
    bool is_searched = false;  // And not only passed through, as to put something down.
    CAIRN_FIELDS(outcomes, accepted, prices, has_paid, is_searched)
  };
  // In cells.
  struct Usage {
    int tried_at = 0;
    int accepted_at = 0;
    std::map<Feature, int> outcomes_at{};
    CAIRN_FIELDS(tried_at, accepted_at, outcomes_at)
  };

  std::map<Cell, Site> all{};
  std::map<std::uint32_t, Usage> usages{};  // By verb.
  CAIRN_FIELDS(all, usages)

  // True if the outcome is local.
  bool note(Cell cell, std::uint32_t verb, Feature outcome, bool accepted);
  bool is_searched(Cell cell) const { return all.contains(cell) && all.at(cell).is_searched; }
  // Neither holds until a few cells have been tried.
  bool works_anywhere(std::uint32_t verb) const;
  bool works_in_places(std::uint32_t verb) const;
  bool has_business(Cell cell, std::uint32_t verb) const;
  // By its local outcomes: one for each that no other cell has, and less for commoner ones.
  double interest_of(Cell cell) const;
};

}  // namespace cairn::explore
