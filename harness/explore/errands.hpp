// A run in which one player goes wherever there is something to get or to open, and keeps what
// brings them on. So it comes to what takes a chain of gathering, crafting and keys.
#pragma once

#include "harness/explore/options.hpp"

namespace cairn {

class Errands {
 public:
  Errands(Expedition& expedition, Archive& archive, Territory& territory, Party& party,
          FuzzRandom& random);

  // True if it gained a kind or did a deed that no errand had before, in any world.
  bool run();

 private:
  // What the leader holds.
  struct Hand {
    std::set<Feature> kinds{};
    std::vector<Feature> amounts{};  // Of each kind, roughly.
    std::vector<Feature> pairs{};    // Of amounts.
    Feature sum = 0;
  };
  struct Visits {
    int barren = 0;  // In a row.
    Feature wealth = 0;
  };

  Spot choose_a_spot();
  double pull_of(Spot spot, int steps, const Hand& hand) const;
  // True if anything was kept.
  bool visit();
  Hand hand() const;
  Feature wealth(const Hand& hand) const { return hand.sum + deeds_; }

  void race(const std::vector<Option>& options);
  void race_with_each_verb(const Action& action);
  bool is_to_be_raced(Feature race);

  void choose_ambitions();
  std::uint64_t appetite_for(Feature product) const;
  bool is_wanted(const Option& option, const Effect& effect) const;
  bool carry_out(const Option& option);
  void keep(const Option& option, const Effect& effect);
  Feature deed_here(const Option& option) const {
    return combine(party_.spot(), party_.leader(), option.sort);
  }

  bool may_need_room(const Option& option) const;
  bool make_room_for(const Option& option);
  bool shed(const Goods& goods);
  void fiddle();

  // Higher for the kinds that were found later.
  int lateness_of(Feature kind) const { return archive_.rank(combine(kind, 1)); }
  // A choice that is the same throughout this run.
  std::uint32_t whim(Feature about, std::uint32_t below) const {
    return combine(whims_, about) % below;
  }

  Expedition& expedition_;
  Archive& archive_;
  Rates& rates_;
  Territory& territory_;
  Party& party_;
  FuzzRandom& random_;
  Guesser guesser_;
  OptionFinder finder_;
  std::uint64_t whims_;
  std::int64_t until_ = 0;  // In effort.
  std::map<Spot, Visits> visits_;
  std::set<Feature> ambitions_;  // If there are any, it pays for no other known kinds.
  std::set<Feature> done_;
  std::set<Feature> states_;  // That it has been in.
  Feature wealth_at_last_search_ = 0;
  std::uint32_t deeds_ = 0;           // That gained nothing, and so may have opened something.
  bool hoards_ = false;               // It then comes everywhere with a full bag.
  bool leaves_things_lying_ = false;  // For the one who leads otherwise.
  bool has_pioneered_ = false;
};

}  // namespace cairn
