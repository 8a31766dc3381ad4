// The passes that make a script smaller: players, actions and time go, and arguments get simpler.
#pragma once

#include "harness/shrink/reducer.hpp"
#include "harness/shrink/shrink.hpp"

namespace cairn {

class Shrinker final : Reducer {
 public:
  // It changes `best` whenever something smaller fails in the same way.
  Shrinker(const Kit& kit, Counterexample& best, const Where& where, Seeds seeds,
           const TryTest& try_test);

  // Until no pass gains any more, or a test gives nothing.
  void run();
  // The passes that remove much in few tries.
  void remove_the_obvious();

 private:
  using Size = std::pair<std::size_t, Tick>;

  bool try_play(std::function<void(TestRun&)> play, Size most);
  bool try_script(const Script& script) override;
  Tick with_spare(Tick ticks) const;

  void remove_the_rejected();
  void remove_windows();
  void remove_pairs();
  void merge_players();
  void spread_out();
  void act_earlier();
  void reorder();
  void simplify_arguments();
  void simplify_number(std::size_t index, std::size_t place, const Argument& argument);
  void simplify_text(std::size_t index, std::size_t place, const Argument& argument);

  // In things.cpp.
  void keep_to_the_last_things();
  void use_earlier_ids();
  void use_a_first_thing();
  void use_a_lower_id();
  void use_another_verb();
  void be_luckier();
  bool try_other_seeds(const Script& script, unsigned count);

  // In recombine.cpp.
  void merge_repeats();
  void add_up_amounts();
  void lower_together();
  void spend_less();
  void recombine();

  // In steering.cpp.
  void straighten();
  void straighten(std::uint32_t player, std::uint32_t verb);

  // With a game's PathShrinker, in paths.cpp.
  bool try_way(std::function<void(TestRun&)> play);
  void remove_detours(const PathShrinker& paths);
  void retrace(const PathShrinker& paths, bool alone);

  LoadedGame game_;
  Counterexample& found_;
  Goal goal_;
  Seeds seeds_;
  const TryTest& try_test_;
};

}  // namespace cairn
