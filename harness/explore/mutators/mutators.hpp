// The mutators: each plays the way to a target again, with something changed. Most duplications are
// a transfer that something got in the way of, or that was made with an odd value, or too often.
#pragma once

#include "harness/explore/mutators/blows.hpp"
#include "harness/explore/mutators/repetition.hpp"
#include "harness/explore/mutators/rivals.hpp"
#include "harness/explore/mutators/shifter.hpp"
#include "harness/explore/stages/home.hpp"
#include "harness/explore/stages/imitation.hpp"
#include "harness/explore/stages/knocking.hpp"
#include "harness/explore/strategies.hpp"

namespace cairn::explore {

class Mutation {
 public:
  // The executor is at the end of the way, whose last tick has the target.
  Mutation(const Context& context, const News& target);

  void apply(Strategy mutator);
  // One that has been seen to fire is running, and nobody has waited for it after this verb.
  bool has_an_untried_timer() const;

 private:
  static constexpr Tick longest_replay = 128;
  static constexpr Tick longest_redoing = 64;
  static constexpr std::size_t last_steps = 4;
  static constexpr std::size_t longest_prelude = 12;
  static constexpr std::size_t few_players = 4;

  // With other actions, in rivalry.cpp.
  void race();
  void interrupt();
  void again();
  void expand();
  void try_all_after(const Script& way, const std::vector<std::uint32_t>& players);
  std::vector<Guess> rivals(std::uint32_t player);
  Rivals fewer_rivals(std::uint32_t player);
  Action aimed_at_a_stake(const Action& action);
  void butt_in();
  void go_away_and_back();
  Script with_twice_the_goods();

  // With other values, in values.cpp.
  void vary_values();
  void wait_until_it_is_accepted();

  // With more of the same, in persistence.cpp.
  void repeat();
  void try_all_at_the_limit(Feature sort);
  bool find_upkeep(Repetition& repetition);
  void wait();
  void delay();

  // With its goods gone, or no room for them, in stakes.cpp.
  void drain();
  bool drain_and_play(Shifter& shifter, const Entry& means, Tick cut);
  void fill();
  bool fill_and_play(Shifter shifter, Tick cut);
  std::vector<LotChange> stakes(bool gains);
  std::uint32_t keeper_of(const std::string& holder) const;
  Tick last_moment() const;
  bool play_the_rest(Tick cut);

  // With other goods, in mixing.cpp.
  void mix();
  std::vector<Action> variations_of(const std::vector<Action>& loadings);
  void load_the_bench(const Script& ready, const std::vector<Action>& loadings, Feature bag);
  void enrich(std::uint32_t player);

  // With other players, in partners.cpp.
  void twin();
  void add_a_partner();
  void pass_on_what_it_gives();
  void try_understudies();
  void hand_over(const std::function<void()>& then);
  void try_each_use(const Value& thing, std::uint32_t player, const std::function<void()>& then);
  // The way with a second player at hand, if one can be brought along.
  const Script& in_company();

  // With a rival that is prepared, in contention.cpp.
  void contend();
  void catch_up(std::uint32_t player, bool with_own_goods);
  void play_in_each_order();
  std::vector<Entry> kindred_ways();
  void meet(const Entry& other);

  // With other ways, in splicing.cpp.
  void carry();
  std::vector<Entry> short_ways() const;

  // With the constants of the game's source, in constants.cpp.
  void try_constants();
  void follow_constants(const Script& way, const Action& action, int depth);
  std::vector<Action> odd_ones_out(const Script& way, std::span<const Action> variants);

  // With a failed call or a restart, in faults.cpp.
  void strike();
  void add_sweeps(Blows& blows, const std::vector<std::string>& calls);
  void add_faults(Blows& blows, const Script& way, const std::vector<std::string>& calls);
  void add_faults_in_saves(Blows& blows);
  void add_sequels(Blows& blows);
  void store_what_changed_hands();
  std::vector<std::string> play_struck(const Script& way, std::vector<Action> faults);
  std::vector<std::string> play_struck_here(const Script& way, std::vector<Action> faults);
  void carry_on();
  std::size_t usual_calls(std::uint32_t verb) const;

  // With a held action, in overlaps.cpp.
  void add_overlaps(Blows& blows, std::size_t calls);
  void hold_it(CallPoint point, std::uint32_t verb, bool by_another);
  void hold_the_most(CallPoint point);
  bool hold_a_rival(CallPoint point, std::uint32_t verb, bool by_another);
  void hold_a_deed(const TimedAction& deed, CallPoint point);
  void end_the_holds();
  std::vector<Action> rivals_first(std::uint32_t verb, bool by_another);

  std::vector<TimedAction> last_deeds(const Script& way, std::size_t most) const;
  std::span<const LotChange> last_changes() const;
  const Action& cause() const { return way_.actions.back().action; }

  const Context& context_;
  Executor& executor_;
  Generator& generator_;
  FuzzRandom& random_;
  const GameInfo& info_;
  News target_;
  Script way_;
  std::vector<LotChange> changes_;  // These two are of its last tick.
  bool yields_;
  std::optional<Script> company_;
  List newcomers_;  // Things that come into the state in its last tick.
  Home home_{context_};
  std::vector<std::uint32_t> players_;  // Who are at hand, the one who acts last first.
};

}  // namespace cairn::explore
