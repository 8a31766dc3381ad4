// What the explorer knows: which features it has seen, and the places where it saw them first.
//
// A milestone is something that lasts: a kind of goods in hand, a door that stands open, a source
// that has given. The latest discovered of a run's milestones is its era. In each era all is new
// again, so the way back to the door is walked once more with the key in hand.
#pragma once

#include <deque>
#include "harness/explore/chance.hpp"
#include "harness/explore/feature_set.hpp"
#include "harness/explore/hunches.hpp"
#include "harness/explore/rates.hpp"

namespace cairn {

// A milestone that a run has passed, and keeps for good.
struct Passed {
  Feature milestone = 0;
  Tick ticks = 0;
  CAIRN_FIELDS(milestone, ticks)
};

// That of the sightings of milestones.
constexpr Feature milestone_family = feature_of("milestone");

// That of the ways in which goods move: by which verb, and between what sorts of holder.
constexpr Feature transfer_family = feature_of("transfer");
// Those that two players have a part in, or that an earlier action has prepared, are kept apart.
constexpr Feature deal_family = feature_of("deal");
// That of the exchanges of the ledger, by the kinds that they spend and make.
constexpr Feature exchange_family = feature_of("exchange");
// That of exchanges by their proportions.
constexpr Feature price_family = feature_of("price");
constexpr bool is_a_transfer(Feature family) {
  return family == transfer_family || family == deal_family;
}
// For these it pays to know the shortest way.
constexpr bool is_a_landmark(Feature family) {
  return family == milestone_family || is_a_transfer(family) || family == exchange_family;
}
// In the rates, with a transfer's cause: a try for each visit, and its ticks as hits.
constexpr Feature effort_at = feature_of("effort at");
// In the rates: the ticks spent on this move, as hits. They tell how long a search has been.
constexpr Feature wandering = feature_of("wander");
// In the rates, with a verb: goods moved when it was accepted.
constexpr Feature moves_goods = feature_of("moves goods");
// In the rates, with a verb: the run was over after it.
constexpr Feature ends_the_run = feature_of("ends the run");
// In the rates, with a player: their action was accepted.
constexpr Feature is_a_player = feature_of("player");
// In the rates, with a verb. The same feature is the family of the orders that end with that verb.
constexpr Feature is_accepted = feature_of("is accepted");
// In the rates, with a verb: it was accepted when it was only tried in passing.
constexpr Feature is_let_in = feature_of("is let in");
// In the rates: this verb was all that was done between two looks. With a family: it then changed.
constexpr Feature deed_of(std::uint32_t verb) { return combine(feature_of("deed"), verb); }
// In the rates, with a family: some verb often changes it.
constexpr Feature is_controlled = feature_of("is controlled");
// In the rates, with a verb or a family that it controls: another verb was then accepted against
// the odds.
constexpr Feature opens_a_way = feature_of("opens a way");
// In the rates, alone or with a verb: it was found to change a player's position.
constexpr Feature has_bearings = feature_of("has bearings");

// How a run starts.
struct Trailhead {
  std::uint64_t pack = 0;  // Its hash.
  Seed seed = 0;
  Value setup = Object{};
  int rules = 1;
  CAIRN_FIELDS(pack, seed, setup, rules)
};

struct Span {
  Tick begin = 0;
  Tick end = 0;
  CAIRN_FIELDS(begin, end)
};

struct Trail {
  Trailhead head{};
  std::string actions{};  // As lines; only those that were accepted, as no other changes anything.
  std::vector<Passed> passed{};
  std::vector<Tick> barren{};   // Ticks whose actions were all rejected.
  std::vector<Span> detours{};  // Each ends as it began, in all that players control.
  CAIRN_FIELDS(head, actions, passed, barren, detours)
};

// A new feature, after so many ticks of a trail. Its era is zero if it is new in all.
struct Sighting {
  Feature era = 0;
  Feature family = 0;
  Feature feature = 0;
  Tick ticks = 0;
  int score = 0;      // The run's milestones by then, less some for its length.
  Tick wasted = 0;    // In detours and barren ticks, which the way back leaves out.
  Feature cause = 0;  // Of a transfer: its verb, or time alone.
  CAIRN_FIELDS(era, family, feature, ticks, score, wasted, cause)

  Tick length() const { return ticks - wasted; }
};

struct Discovery {
  Trail trail;
  std::vector<Sighting> sightings;
  CAIRN_FIELDS(trail, sightings)
};

// What one worker has learned, for the archives of others.
struct Lessons {
  std::vector<Files> packs{};
  std::vector<Discovery> discoveries{};
  std::vector<Sighting> visits{};
  std::vector<std::int64_t> rates{};
  std::vector<std::int64_t> hunches{};
  std::vector<Feature> milestones{};  // Family and milestone of each in turn.
  CAIRN_FIELDS(packs, discoveries, visits, rates, hunches, milestones)

  void add(Lessons more);
};

struct Place {
  std::shared_ptr<const Trail> trail;
  Sighting sighting;
  int visits = 0;
};

class Archive {
 public:
  // True the first time.
  bool see(Feature feature) { return seen_.insert(feature); }
  bool has_seen(Feature feature) const { return seen_.contains(feature); }
  // The same, but what is new in all eras is new again if a far shorter run shows it.
  bool see(const Sighting& sighting);
  // Unless it is known, or its family has too many.
  void add_milestone(Feature family, Feature milestone);
  // Higher for those that were added later, and zero for what is no milestone.
  int rank(Feature milestone) const;
  // Those that have been added since the last call, for `Lessons`.
  std::vector<Feature> take_new_milestones() { return std::exchange(untold_milestones_, {}); }
  // Only the runs with the best score are worth following in an era.
  bool leads(Feature era, int score) const;

  std::uint64_t add_pack(const Files& pack);
  const Files& pack(std::uint64_t hash) const { return packs_.at(hash); }

  // For the sightings that this archive has just seen.
  void shelve(const Discovery& discovery);
  void visit(const Sighting& sighting);
  void learn(Lessons lessons);
  // Drops places until their trails fit in memory, and the packs that none needs.
  void trim();

  // Where to go on from: what was new in all eras and is close to a start, what is far on, or the
  // first of each transfer, deal or milestone. Nothing while there is no such place.
  enum class Range { near, far, transfers, deals, milestones };
  std::optional<Place> choose(Range range, FuzzRandom& random) const;
  // A short run's way to a milestone, or to a verb's first acceptance.
  std::optional<Place> choose_milestone(FuzzRandom& random) const;

  // For each landmark of the family, its place on the shortest route.
  std::vector<Place> firsts_of(Feature family) const;

  Rates rates;
  Hunches hunches;

 private:
  // The latest places of one family.
  struct Shelf {
    std::deque<Place> places;
    int found = 0;
    int visits = 0;
  };
  struct Era {
    std::map<Feature, Shelf> shelves;
    int score = 0;
    int visits = 0;  // Since that last rose.
  };

  const Era* choose_era(Range range, FuzzRandom& random) const;

  FeatureSet seen_;
  boost::unordered_flat_map<Feature, Tick> shortest_ways_;  // To landmarks.
  boost::unordered_flat_map<Feature, int> ranks_;
  std::vector<Feature> untold_milestones_;
  std::map<Feature, int> family_sizes_;
  Era& era_of(const Sighting& sighting);

  std::map<Feature, Era> eras_;  // The first few keys are for what is new in all, by its length.
  std::map<std::uint64_t, Files> packs_;

  std::size_t bytes_since_trim_ = 0;
};

}  // namespace cairn
