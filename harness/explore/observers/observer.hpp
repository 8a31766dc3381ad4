// Turns each tick of a run into features, and says which are new.
#pragma once

#include "harness/checks/test_run.hpp"
#include "harness/explore/corpus.hpp"
#include "harness/explore/observers/facts.hpp"
#include "harness/explore/observers/owners.hpp"
#include "harness/explore/reach.hpp"

namespace cairn::explore {

// The last few things that were done, latest first.
struct History {
  std::array<Feature, 4> deeds{};
  std::uint32_t player = 0;
  bool is_shared = false;  // Among players.

  // Whether the player is the last one counts, and not who they are.
  void add(Feature deed, std::uint32_t by);
};

class Observer {
 public:
  // What it remembers of a run's past.
  struct Memory {
    History verbs;
    std::map<std::int64_t, History> things;  // By id.
    std::map<Feature, History> holders;
    // Ids: of the last to change hands, of those whose rolls have changed, and of the last that an
    // action named without moving any goods.
    Value latest_thing;
    std::vector<Value> altered_things;
    Value reserved_thing;
    std::vector<std::string> altered_stacks;  // Their likenesses, as they have no ids.
    // By player: the latest facts that came of their actions and still hold, oldest first.
    std::map<std::uint32_t, std::vector<Fact>> brought_about;
    std::vector<std::uint32_t> actors;                               // Since the last look.
    std::shared_ptr<const Facts> facts = std::make_shared<Facts>();  // At the last look.
    std::shared_ptr<const Facts> first_facts;
    // Milestones, sorted: those that are passed for good, and those that count while they hold.
    std::vector<Feature> passed;
    std::vector<Feature> of_goods;
    std::vector<Feature> of_state;
    Tick idle_ticks = 0;    // Since an action was last accepted.
    Tick last_pause = 0;    // Before that.
    Tick barren_ticks = 0;  // In all.
    Tick accepted_actions = 0;
    Tick actions_at_look = 0;
    std::uint32_t last_verb = 0;
    Tick empty_ticks = 0;
    // The ticks after which goods last moved or a situation came, and after which something last
    // happened while nobody acted.
    Tick last_yield = 0;
    Tick last_timer = 0;
    Tick last_change = 0;         // The last look that showed one, in anything but a clock.
    std::int64_t known_bugs = 0;  // On its way.
  };

  Observer(Corpus& corpus, Reach& reach, const Cast& cast, Feature start)
      : owners(corpus.rates, cast), corpus_(corpus), reach_(reach), cast_(cast), start_(start) {}

  void begin(const TestRun& run);
  void go_back(const Memory& earlier, const TestRun& run);
  void hear(const Step& step, const TestRun& run);
  void look(const Value& state, const GameInfo& info);
  // Of a guess in the last tick. The reason is zero if it was accepted.
  void hear_outcome(const Action& action, Feature sort, Feature reason) {
    note_in_all_eras({.family = outcome_family,
                      .feature = combine(outcome_family, sort, reason),
                      .verb = by_an_action(action.verb),
                      .sort = sort,
                      .reason = reason,
                      .player = action.player});
  }

  Memory memory;
  Owners owners;
  bool on_known_ground = false;  // Nothing is new there.
  bool notes_eras = true;        // A long run's way is worth a return only to what is new in all.
  Tick last_new_code = 0;        // After so many ticks.
  std::vector<News> news;
  // The landmarks and rejections that the run has shown, new or not, each after so many ticks.
  std::vector<std::pair<Feature, Tick>> shown;

 private:
  static constexpr Tick least_timer = 8;  // What comes sooner after an action is its effect.

  void note(Feature family, Feature value);
  void note_in_all_eras(News found);
  void pass_milestone(Feature family, Feature value);
  void hold_milestones(std::vector<Feature>& held, std::vector<Feature> now);
  void find_era();
  Tick length() const;
  int score() const;

  bool hear_situations(const Situations& reached);
  void hear_actions(const Step& step, const GameInfo& info, bool moves_goods);
  void hear_code(const Step& step);
  void count_calls(const Step& step);
  void hear_thing(const Action& action, std::size_t place, bool moves_goods);
  void hear_events(const Step& step, const GameInfo& info);
  void hear_goods(const Step& step, const Stock& stock);
  void count_goods(const Stock& stock);
  void hear_exchange(const Exchange& exchange, bool has_one_cause);
  void hear_target(const Step& step, const GameInfo& info, const Stock* stock);
  void hear_traits(const Stock& stock);
  bool is_altered(const Lot& lot) const;
  Feature past_of(const Action& action, const GameInfo& info, const Stock* stock);

  Corpus& corpus_;
  Reach& reach_;
  const Cast& cast_;
  Feature start_;
  Situations situations_;
  Feature situations_now_ = 0;  // Those of this tick.
  Tick ticks_ = 0;
  std::optional<News> last_target_;
  Feature era_ = 0;
  int milestones_ = 0;
};

}  // namespace cairn::explore
