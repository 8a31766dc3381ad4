// The mutators: each plays the way to a target again, with something changed. Most duplications are
// a transfer that something got in the way of, or that was made with an odd value, or too often.
#pragma once

#include "harness/explore/stages/stages.hpp"
#include "harness/explore/strategies.hpp"

namespace cairn::explore {

class Mutation {
 public:
  // The executor is at the end of the way, whose last tick has the target.
  Mutation(const Context& context, const News& target);

  void apply(Strategy mutator);

 private:
  using Rivals = std::vector<Guess>;

  // With other actions, in rivalry.cpp.
  void race();
  void interrupt();
  void again();
  void vary_values();
  std::vector<Action> with_constants(const Action& action);
  Rivals rivals(std::uint32_t player);
  bool play_some(Rivals& rivals, const std::vector<Action>& before,
                 const std::vector<Action>& after);
  void try_each(Rivals rivals, const Script& way, Tick cut, const std::function<void()>& then);
  void butt_in();
  void go_away_and_back();
  Script with_twice_the_goods();

  // With more of the same, in mutators.cpp.
  void repeat();
  void fill();
  bool fill_up(std::uint32_t player);
  void wait();
  void recast();
  void add_a_partner();
  void splice();
  void intrude(const Script& other);

  // With a failed call, a held action or a restart, in faults.cpp.
  void strike();
  void strike_alone();
  void strike_the_next_save();
  void contend();
  void strike_beside_others();
  void sweep(const Script& way);
  void overlap(const Script& way, const Action& rival);
  void carry_on(const Action& struck);
  std::vector<Action> neighbours(std::uint32_t player);

  // The way with a second player at hand, if one can be brought along.
  const Script& in_company();
  std::vector<TimedAction> last_deeds(const Script& way, std::size_t most) const;
  const Action& cause() const { return way_.actions.back().action; }

  const Context& context_;
  Executor& executor_;
  Generator& generator_;
  FuzzRandom& random_;
  const GameInfo& info_;
  News target_;
  Script way_;
  bool yields_;  // In its last tick.
  std::optional<Script> company_;
  std::vector<std::uint32_t> players_;  // Who are at hand, the one who acts last first.
};

}  // namespace cairn::explore
