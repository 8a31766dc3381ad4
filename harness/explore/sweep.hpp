// What is tried once, and in order, at each way in which goods move. Most duplications are a
// transfer that something got in the way of, or that was made with an odd value, or too often.
#pragma once

#include "harness/explore/guesser.hpp"
#include "harness/explore/repertoire.hpp"

namespace cairn {

class Sweep {
 public:
  // The route's last tick has the transfer. `end_try` follows each try, and says whether there may
  // be another.
  Sweep(Expedition& expedition, Archive& archive, Repertoire& repertoire, FuzzRandom& random,
        Feature transfer, const Route& route, std::function<bool()> end_try);

  bool is_done() const { return parts_done() >= parts.size(); }
  void begin();
  void do_a_part();

 private:
  using Rivals = std::vector<Action>;

  void take_someone_along();
  void race();
  void interrupt();
  void intrude_from_elsewhere();
  void follow_up();
  void vary_values();
  void repeat();
  void overfill();

  static constexpr std::array parts{&Sweep::race,
                                    &Sweep::interrupt,
                                    &Sweep::follow_up,
                                    &Sweep::vary_values,
                                    &Sweep::repeat,
                                    &Sweep::overfill,
                                    &Sweep::intrude_from_elsewhere};

  std::size_t parts_done() const { return archive_.rates.of(swept_).tries; }
  Rivals rivals(std::uint32_t player);
  // Each in turn at that tick of the route, and `then` what follows if it is accepted.
  void try_each(Rivals rivals, Tick tick, const std::function<void()>& then);
  bool play_some(Rivals& rivals, const std::vector<Action>& before,
                 const std::vector<Action>& after);
  Tick last_tick() const { return route_.script.ticks - 1; }
  void end_try() { is_stopped_ = is_stopped_ || !end_try_(); }

  Expedition& expedition_;
  Archive& archive_;
  Repertoire& repertoire_;
  FuzzRandom& random_;
  Guesser guesser_;
  Feature swept_;
  Route alone_;
  std::function<bool()> end_try_;
  Route route_;  // With someone else at hand, if they can be.
  std::set<std::uint32_t> players_;
  std::map<std::uint32_t, Value> stakes_;  // The thing that each player has named last.
  bool is_stopped_ = false;
};

}  // namespace cairn
