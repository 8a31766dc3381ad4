// A run in a child process, behind the game interface. A child holds one run at a time.
#pragma once

#include "harness/remote/link.hpp"
#include "harness/remote/replies.hpp"

namespace cairn {

class RemoteRun final : public Run {
 public:
  RemoteRun(Link& link, const Greeting& greeting, const Files& pack, const Start& start);

  void step(std::span<const Action> actions, Events& events) override;
  bool finished() const override { return last_.finished; }
  std::optional<std::uint64_t> hash() const override { return last_.hash; }
  Value save() const override;
  void load(const Value& state) override;
  Value observe(std::uint32_t player) const override;
  bool foresee(std::span<const Action> actions) override;

  // The actions of some coming ticks; none, if the game has no more to suggest.
  std::vector<std::vector<Action>> suggest(Seed random, int players) const;
  const StepReply& last_step() const { return last_; }

 private:
  // Nothing if `needs_all_ids` and one of them has not appeared yet.
  std::optional<Value> step_request(std::span<const Action> actions, bool needs_all_ids) const;

  Link& link_;
  const Greeting& greeting_;
  OpaqueIds ids_;
  StepReply last_;
  std::size_t foreseen_ = 0;
};

}  // namespace cairn
