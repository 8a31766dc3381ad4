// The guesses that are yet to be tried at one point of a way.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

class Rivals {
 public:
  static constexpr std::size_t most_in_a_tick = 12;

  // Once one has been accepted, most others of its verb are left out, or only some of its sort.
  enum class Grain { verb, sort };

  Rivals(const Context& context, std::vector<Guess> guesses, Grain grain = Grain::verb)
      : context_(context), executor_(context.executor), left_(std::move(guesses)), grain_(grain) {}

  bool are_done() const { return left_.empty() || executor_.has_ended(); }
  // One tick, between those actions. True if a guess was accepted.
  bool play_some(const std::vector<Action>& before = {}, const std::vector<Action>& after = {});
  bool play_until_one_is_accepted();
  // Each in turn at that tick of the way, and `then` what follows if it is accepted.
  void try_each(const Script& way, Tick cut, const std::function<void()>& then);

 private:
  void leave_out_the_like_of(const Guess& accepted);

  const Context& context_;
  Executor& executor_;
  std::vector<Guess> left_;
  Grain grain_;
};

// Between an action and its effect.
constexpr Tick longest_delay = 8;

}  // namespace cairn::explore
