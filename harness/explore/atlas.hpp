// One world's spots, the ways between them, and what came of each verb at each.
//
// An outcome is a reason for a rejection, or what an accepted action did. One that few spots have
// is local: "opened" or "locked", but not "no door here". A spot with one is worth a walk.
#pragma once

#include "harness/explore/bearings.hpp"

namespace cairn {

class Atlas {
 public:
  struct Exit {
    Action way;
    Spot to = 0;
  };
  using Blocked = std::set<std::pair<Spot, Spot>>;

  void note(Spot spot, std::uint32_t verb, Feature outcome, bool accepted);
  // In the place of where that way led before.
  void connect(Spot from, Action way, Spot to);

  bool is_an_exit(Spot spot, Action way) const;
  bool is_local(std::uint32_t verb, Feature outcome) const;
  bool has_business(Spot spot, std::uint32_t verb) const;
  // By its local outcomes: one for each that no other spot has, and less for commoner ones.
  double interest_of(Spot spot) const;
  // Neither holds until a few spots have been tried.
  bool works_anywhere(std::uint32_t verb) const;
  bool works_in_places(std::uint32_t verb) const;

  // For each spot that can be reached, the steps to it.
  std::map<Spot, int> distances_from(Spot from, const Blocked& blocked) const;
  // Empty if there is none.
  std::vector<Exit> way_between(Spot from, Spot to, const Blocked& blocked) const;

 private:
  struct Entry {
    std::set<Feature> outcomes;
    bool was_accepted = false;
  };
  struct Usage {
    int tried_at = 0;
    int accepted_at = 0;
    std::map<Feature, int> outcomes_at;
  };
  struct Arrival {
    int steps = 0;
    Spot from = 0;
    const Exit* exit = nullptr;
  };

  std::map<Spot, Arrival> search(Spot from, const Blocked& blocked) const;

  std::map<Spot, std::map<std::uint32_t, Entry>> pages_;  // Each by verb.
  std::map<Spot, std::vector<Exit>> exits_;
  std::map<std::uint32_t, Usage> usages_;  // In spots, by verb.
};

}  // namespace cairn
