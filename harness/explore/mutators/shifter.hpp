// Takes certain goods out of a holder, or fills one, by the verbs that have been seen to do so with
// holders of its sort.
#pragma once

#include "harness/explore/stages/stages.hpp"

namespace cairn::explore {

class Shifter {
 public:
  enum class Aim { fewer, more, more_stacks };

  // Until the holder has too few goods for that change, or too little room.
  Shifter(const Context& context, LotChange stake, Aim aim);

  // A way for each such verb, the likeliest first.
  std::vector<Entry> means() const;
  // By the verb that ends that way. It gives the ticks after which the aim was nearer.
  std::vector<Tick> shift(const Entry& means, std::uint32_t player);
  const LotChange& stake() const { return stake_; }
  // Stands for its aim, its kind and the sort of its holder.
  Feature purpose() const;
  bool is_done() const { return shortfall() <= 0; }

 private:
  std::int64_t shortfall() const;
  Feature aspect() const;

  double promise_of(std::uint32_t verb) const;
  Action aimed(Action action, std::uint32_t kinds) const;
  Action varied(const Action& action) const;
  bool begin(const Entry& means, std::uint32_t player);
  bool try_other_slots(std::int64_t shortfall_before);

  const Context& context_;
  Executor& executor_;
  const Roles& roles_;
  LotChange stake_;
  Aim aim_;
  std::optional<std::int64_t> slot_;  // That was last seen to name the goods.
};

}  // namespace cairn::explore
