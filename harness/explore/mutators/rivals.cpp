#include "harness/explore/mutators/rivals.hpp"

#include "sim/core/find.hpp"

namespace cairn::explore {

// Most are rejected, so several share a tick. Those after the first that is accepted were not
// really tried, and stay in the list.
bool Rivals::play_some(const std::vector<Action>& before, const std::vector<Action>& after) {
  Generator& generator = context_.generator;
  if (executor_.is_over()) left_.clear();
  std::erase_if(left_, [&](const Guess& guess) { return generator.shies_from(guess.action); });
  if (left_.empty()) return false;
  const auto some = std::span(left_).first(
      std::min(left_.size(), generator.takes_several_a_tick() ? most_in_a_tick : 1));
  std::vector<Action> actions = before;
  for (const Guess& guess : some) actions.push_back(guess.action);
  actions.insert(actions.end(), after.begin(), after.end());
  executor_.step(std::move(actions));
  std::size_t rejected = 0;
  while (rejected < some.size() &&
         contains(executor_.run().last_events().rejected(), before.size() + rejected))
    ++rejected;
  const std::size_t tried = std::min(rejected + 1, some.size());
  if (before.empty()) generator.learn(some.first(tried));
  const std::optional<Guess> accepted =
      rejected < some.size() ? std::optional(some[rejected]) : std::nullopt;
  left_.erase(left_.begin(), left_.begin() + static_cast<std::ptrdiff_t>(tried));
  std::ranges::move(generator.take_retries(), std::back_inserter(left_));
  if (accepted && !generator.never_rejects()) leave_out_the_like_of(*accepted);
  return accepted.has_value();
}

// One that has no sort was aimed at something, and stays.
void Rivals::leave_out_the_like_of(const Guess& accepted) {
  const bool by_verb = grain_ == Grain::verb && !context_.random.one_in(4);
  const bool by_sort = !accepted.sorts.empty() && context_.random.one_in(2);
  std::erase_if(left_, [&](const Guess& guess) {
    return !guess.sorts.empty() && ((by_verb && guess.action.verb == accepted.action.verb) ||
                                    (by_sort && guess.sorts.front() == accepted.sorts.front()));
  });
}

bool Rivals::play_until_one_is_accepted() {
  while (!left_.empty()) {
    if (play_some()) return true;
  }
  return false;
}

void Rivals::try_each(const Script& way, Tick cut, const std::function<void()>& then) {
  // Where a timer is due, a tick that goes by is too late.
  const bool is_timed = way.actions.back().tick < cut - longest_delay;
  while (!are_done()) {
    executor_.go_to(until(way, cut));
    if (is_timed ? play_some() : play_until_one_is_accepted()) then();
  }
}

}  // namespace cairn::explore
