// All that the explorer knows: the features that it has seen, the inputs that showed them first,
// and which of those to take up next.
//
// A milestone is something that lasts: a kind of goods in hand, a door that stands open, a source
// that has given. The latest discovered of a run's milestones is its era. In each era all is new
// again, so the way back to the door is walked once more with the key in hand.
#pragma once

#include <deque>

#include "harness/checks/cause.hpp"
#include "harness/explore/chance.hpp"
#include "harness/explore/feature_set.hpp"
#include "harness/explore/generator/acceptance_model.hpp"
#include "harness/explore/navigator/map.hpp"
#include "harness/explore/rates.hpp"
#include "harness/explore/stages/sites.hpp"
#include "harness/explore/strategies.hpp"
#include "harness/run/test_case.hpp"

namespace cairn::explore {

// Families of features to which the shortest way is kept. They are called landmarks.
constexpr Feature milestone_family = feature_of("milestone");
// What mutators work on: a verb, or time alone, with the sorts of holder between which it moves
// goods.
constexpr Feature target_family = feature_of("target");
// A target with other kinds of goods, other names or another player.
constexpr Feature variant_family = feature_of("variant");
// Lines of code that ran for the first time. A game tells each only once, so no shorter way to them
// can be known.
constexpr Feature code_family = feature_of("code");
// Goods in a player's hands that stand out: by a roll of some magnitude, or by having contents.
constexpr Feature trait_family = feature_of("trait");
// An exchange of the ledger, by the kinds that it spends and makes.
constexpr Feature exchange_family = feature_of("exchange");

// The same by its proportions.
constexpr Feature price_family = feature_of("price");
// That a sort of action is accepted, or is rejected for some reason while it never has been.
constexpr Feature outcome_family = feature_of("outcome");

struct StartPoint {
  std::uint64_t pack = 0;  // Its hash.
  Seed seed = 0;
  Value setup = Object{};
  int rules = 1;
  CAIRN_FIELDS(pack, seed, setup, rules)
};

struct Input {
  StartPoint start{};
  std::string actions{};  // As lines; only those that were accepted, as no other changes anything.
  std::vector<Tick> barren{};  // Ticks whose actions were all rejected.
  CAIRN_FIELDS(start, actions, barren)
};

// What brings a target about, as `News::verb` has it.
constexpr Feature by_a_timer = 0;
constexpr Feature by_an_earlier_action = 1;
constexpr Feature by_an_action(std::uint32_t verb) { return by_an_earlier_action + 1 + verb; }

// A new feature, after so many ticks of an input.
struct News {
  Feature era = 0;  // Zero if it is new in all.
  Feature family = 0;
  Feature feature = 0;
  Tick ticks = 0;
  Tick length = 0;  // Its accepted actions, and some for its waits.
  int score = 0;    // The run's milestones by then, less some for its length.
  // Of a target or a variant, and the first of an outcome too. For a trait, both stand for the name
  // of its roll.
  Feature verb = 0;
  Feature target = 0;
  std::uint32_t kinds = 0;  // A bit for each kind of goods that it moves.
  bool yields = false;
  bool takes = false;  // Some holder loses, or gains.
  bool gives = false;
  bool is_contested = false;  // It takes from a holder that is no player's.
  bool has_a_past = false;  // It is on a thing that was altered, or that several players have had.
  bool is_a_deal = false;   // Its way is short, and several players act in it.
  bool gives_once = false;  // By a source that does not renew.
  bool is_an_exchange = false;  // Of some kinds for others.
  // What it has in common with other targets, beside its verb: a sort of holder that gains or
  // loses, a source, a kind. Zero for none.
  std::array<Feature, 6> aspects{};

  // Of an outcome.
  Feature sort = 0;
  Feature reason = 0;
  std::uint32_t player = 0;

  bool is_a_target() const { return family == target_family || family == variant_family; }
  bool is_of_an_action() const { return verb >= by_an_action(0); }
  std::uint32_t verb_of_its_action() const { return verb - by_an_action(0); }
};

struct Discovery {
  Input input;
  std::vector<News> news;
  CAIRN_FIELDS(input, news)
};

struct Entry {
  std::shared_ptr<const Input> input;
  News news;
  int visits = 0;

  Script script() const { return {parse_actions(input->actions, news.ticks), news.ticks}; }
  // Without its barren ticks, unless a timer may have counted them.
  Script hurried_script() const;
};

// What gathering has learned of one world.
struct Territory {
  StartPoint start{};
  Map map{};
  Sites sites{};
  std::string frontier{};     // The actions that led to its latest feat.
  std::set<Feature> feats{};  // Each kind that was gained, and each deed at its place.
  int barren_runs = 0;        // Since the latest.
  std::map<Feature, std::set<Feature>> recipes{};  // By kind, those that were paid for it.
  CAIRN_FIELDS(start, map, sites, frontier, feats, barren_runs, recipes)
};

// What one worker has learned, for the corpora of others.
struct Lessons {
  std::vector<Files> packs{};
  std::vector<Discovery> discoveries{};
  std::vector<News> visits{};
  std::vector<std::pair<Feature, Feature>> milestones{};  // Each after its family.
  std::map<Feature, List> dictionary{};
  Rates::News rates{};
  std::vector<std::int64_t> weights{};
  std::optional<Gait> gait{};
  std::optional<Territory> territory{};
  std::vector<Cause> causes{};
  std::set<std::string> known_luck{};
  CAIRN_FIELDS(packs, discoveries, visits, milestones, dictionary, rates, weights, gait, territory,
               causes, known_luck)

  void add(Lessons more);
};

class Corpus {
 public:
  // True if it is new. What is new in all eras is new again if a far shorter run shows it.
  bool see(const News& news);
  bool see(Feature feature) { return seen_.insert(feature); }
  // Unless it is known, or its family has too many.
  void add_milestone(Feature family, Feature milestone);
  // Higher for those that were added later, and zero for what is no milestone.
  int rank(Feature milestone) const;
  // Only the runs with the best score are worth following in an era.
  bool leads(Feature era, int score) const;

  std::uint64_t add_pack(const Files& pack);
  const Files& pack(std::uint64_t hash) const { return packs_.at(hash); }
  // Values that got past a check which few do, by the name of their argument.
  void add_word(Feature name, const Value& value);
  const List& words_for(Feature name) const;

  // Of news that this corpus has just seen.
  void add(const Discovery& discovery);
  void visit(const News& news);
  // With `last`, also what is too large to be told each time.
  void tell(Lessons& lessons, bool last);
  void learn(Lessons lessons);
  // Drops entries until their inputs fit in memory, and the packs that none needs.
  void trim();

  // Each gives nothing while there is no such entry. Near ones were new in all eras, and far ones
  // in one.
  std::optional<Entry> choose_near(FuzzRandom& random) const;
  std::optional<Entry> choose_far(FuzzRandom& random) const;
  std::optional<Entry> choose_target(Strategy mutator, FuzzRandom& random) const;
  std::optional<Entry> choose_to_trim(FuzzRandom& random) const;
  std::optional<Entry> choose_rare_outcome(FuzzRandom& random) const;
  std::optional<Entry> choose_price(FuzzRandom& random) const;
  // That one, unless a shorter has taken its place.
  Entry shortest_way_to(const Entry& landmark) const;
  std::vector<Entry> landmarks(Feature family) const;
  std::vector<Entry> targets_and_variants() const;
  // Its verb, kinds and holders all have far shorter ways.
  bool is_roundabout(const News& target, Tick length) const;
  // A shorter way may yet be found, and this one would take much of all the steps so far.
  bool is_too_long(const News& news) const;
  Map known_map() const { return territory ? territory->map : Map(); }
  bool has_landmark(Feature feature) const { return shortest_.contains(feature); }
  void note_mutation(const News& target, Tick length, Strategy mutator);
  // Once for each way of a new magnitude.
  bool may_trim(const News& target) const;
  void note_trimming(const News& target);
  // Until a shorter way shows it.
  void drop_coincidence(const News& target);

  bool follows_code = false;
  std::array<List, 2> constants;  // Of the game's source: numbers, and texts.
  Rates rates;
  AcceptanceModel acceptance;
  std::optional<Gait> gait;
  std::optional<Territory> territory;
  std::vector<Cause> causes;         // Of the failures so far.
  std::set<std::string> known_luck;  // See judge_loops.

 private:
  // The latest entries of one family.
  struct Shelf {
    std::deque<Entry> entries;
    int found = 0;
    int visits = 0;
  };
  struct Era {
    std::map<Feature, Shelf> shelves;
    int score = 0;
    int visits = 0;  // Since that last rose.
  };

  static Feature key_of_era(const News& news);
  static Entry choose_in(const Era& era, double tiring, FuzzRandom& random);
  void shelve(const Entry& entry);

  FeatureSet seen_;
  boost::unordered_flat_map<Feature, Tick> shortest_;  // By landmark.
  std::map<Feature, Entry> landmarks_;
  std::map<Feature, Era> eras_;  // The first few keys are for what is new in all, by its length.
  boost::unordered_flat_map<Feature, int> ranks_;
  std::map<Feature, int> family_sizes_;  // Of milestones, and of a target's variants.
  std::vector<std::pair<Feature, Feature>> untold_milestones_;
  std::map<Feature, List> dictionary_;
  std::map<std::uint64_t, Files> packs_;
  std::size_t bytes_since_trim_ = 0;
};

}  // namespace cairn::explore
