// The ways in which the explorer goes on from a place.
#pragma once

#include "harness/explore/guesser.hpp"
#include "harness/explore/repertoire.hpp"

namespace cairn {

class Moves {
 public:
  // It is to find more that is like `focus`.
  Moves(Expedition& expedition, Archive& archive, Repertoire& repertoire, FuzzRandom& random,
        const Sighting& focus, bool with_bots);

  // One of them, by chance.
  void make_one();
  // False in a game where nobody has been seen to go anywhere.
  bool survey();
  // All that one player can do to take a step; nothing in such a game.
  std::vector<Action> steps();
  // From the start of a run, in a game that says how players join.
  void join();
  void wander_until(Tick end);
  // Mostly in silence.
  void age();

  // The ticks after which the run last showed a new milestone, or more of the focus.
  std::optional<Tick> last_gain() const;
  // The most ticks that a gain may have taken, for the next move to go on from there.
  Tick longest_step() const { return only_what_is_new_in_all_ ? 16 : 256; }

 private:
  static constexpr Tick longest_wait = 8'192;

  void make_any();
  void wander(int patience);
  void travel();
  void handle();
  void rummage();
  void race();
  void repeat_a_little() { repeat(40); }
  void repeat_at_length() { repeat(random_.one_in(4) ? 1'100 : 300); }
  void repeat(int most);
  void keep_at_it();
  void pause();
  void linger();
  void wait_for_a_timer(Tick ticks);
  int any_pause();
  std::uint32_t acting_player();
  void crowd_the_timer(const Route& eve);
  void borrow();
  void shadow();
  void follow_bots();
  void knock(const std::set<std::uint32_t>& players,
             const std::function<bool(std::uint32_t verb)>& is_to_be_tried);
  bool is_seldom_accepted(std::uint32_t verb) const;
  bool answer(const Action& action);

  Feature spot(std::uint32_t verb) const;
  std::vector<Action> ways_to_go(std::uint32_t player, std::uint32_t verb);

  bool may_find_a_way();
  void approach();
  void learn_to_walk(std::uint32_t player);

  bool is_at_a_transfer() const { return is_a_transfer(focus_); }
  void meddle();
  void crowd();
  void interrupt();
  void interrupt_from_elsewhere();
  void do_again();
  void twist();
  void overfill();
  void butt_in(std::span<const TimedAction> transfer);

  bool play(const std::vector<Guess>& guesses);
  Guess rival_of(const Action& action);
  // Whether a dear thing is worth doing: it is the first time in this era, or now and then.
  bool is_untried(Feature what, int one_in);

  Expedition& expedition_;
  Archive& archive_;
  Repertoire& repertoire_;
  FuzzRandom& random_;
  Guesser guesser_;
  const GameInfo& info_;
  Feature focus_;
  bool only_what_is_new_in_all_;
  bool with_bots_;
  bool travelled_ = false;
};

}  // namespace cairn
