// What errands have learned of one world.
#pragma once

#include "harness/explore/atlas.hpp"
#include "sim/core/find.hpp"

namespace cairn {

struct Territory {
  // A spot at which everything has been tried.
  struct Site {
    bool has_paid = false;
    std::set<std::set<Feature>> prices;  // The kinds that it has taken for something.
    std::set<Feature> tried_with;        // Goods in hand, and pairs of them.
  };

  // The ways to take a step. Without any, the whole game is one spot.
  std::vector<Action> steps;
  Bearings bearings;

  Feature edition = 0;  // Of the bearings, for which the next two were made.
  Atlas atlas{};
  std::map<Spot, Site> sites{};

  std::set<Feature> feats{};  // Each kind that was gained, and each deed at its spot.
  Route frontier{};           // To the latest of them.
  int barren_runs = 0;        // Since then.

  std::map<Feature, std::set<Feature>> recipes{};  // By kind, those that were paid for it.
  std::set<Feature> useful_kinds{};                // They have been spent on something.
  std::size_t most_lots = 0;                       // That a leader has held.

  bool has_a_map() const { return !steps.empty(); }
  bool is_a_step(std::uint32_t verb) const {
    return find_by(steps, &Action::verb, verb) != nullptr;
  }
  bool has_business(Spot spot, std::uint32_t verb) const {
    return !has_a_map() || atlas.has_business(spot, verb);
  }
};

}  // namespace cairn
