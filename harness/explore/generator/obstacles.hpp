// Learns what lifts each reason for a rejection: `login` after "offline", `go store` after "wrong
// place", another player's `invite` after "no party", or a wait.
//
// An action is rejected, something else is accepted, and the first is tried again. If it gets
// further now, what came between has the credit.
#pragma once

#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>

#include "harness/explore/chance.hpp"
#include "harness/explore/generator/sort.hpp"
#include "harness/explore/rates.hpp"

namespace cairn::explore {

struct Attempt {
  std::uint32_t player = 0;  // Zero for a wait.
  std::uint32_t verb = 0;
  Feature sort = 0;
  Feature name = 0;    // Its first text.
  Feature reason = 0;  // Zero if it was accepted.
};

// The words of a rejection, which hint at a remedy before any is known.
struct Clues {
  Stems of_the_reason{};
  Stems of_the_verb{};
};

// An action of some sort, or else a wait.
struct Remedy {
  const Sort* sort = nullptr;
  bool by_another = false;
  Tick ticks = 0;
};

class Obstacles {
 public:
  explicit Obstacles(Rates& rates) : rates_(rates) {}

  // One that was meant to fail tells nothing of an obstacle.
  void hear(const Attempt& attempt, bool is_earnest);
  void hear_a_wait(Tick ticks);
  // That action could not be played.
  void hear_of_a_vain(const Remedy& remedy, const Attempt& attempt);
  // The run has gone back, or on without it.
  void lose_track();

  // Other verbs meet it too, and other arguments alone do not lift it.
  bool is_circumstantial(const Attempt& attempt) const;
  // Games make first the checks that most verbs share.
  bool is_checked_later(Feature reason, Feature than) const;
  // By any verb but the pending ones. Nothing if other arguments are as likely to help.
  std::optional<Remedy> remedy_for(const Attempt& attempt, const Clues& clues,
                                   std::span<const Sort> sorts,
                                   std::span<const std::uint32_t> pending,
                                   FuzzRandom& random) const;

 private:
  struct Rejection {
    Feature reason = 0;
    std::size_t deeds = 0;  // By then.
  };

  void follow_up(const Attempt& attempt, Feature subject);
  void judge_what_came_between(const Rejection& earlier, const Attempt& attempt, Feature subject);

  Rates& rates_;
  std::vector<Attempt> deeds_;
  // By player, and verb or sort. Each but the last has been hidden by an earlier check since.
  boost::unordered_flat_map<Feature, boost::container::small_vector<Rejection, 2>> rejections_;
};

}  // namespace cairn::explore
