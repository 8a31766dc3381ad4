// A run in a child process, behind the game interface. A child holds one run at a time.
#pragma once

#include "harness/kit/drawing.hpp"
#include "harness/remote/link.hpp"
#include "harness/remote/replies.hpp"
#include "recorder/distant_game.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

class RemoteRun final : public DistantRun {
 public:
  RemoteRun(Link& link, const Greeting& greeting, const Files& pack, const Start& start,
            bool only_goes_back);

  void step(std::span<const Action> actions, Events& events) override;
  bool finished() const override { return last_.finished; }
  std::optional<std::uint64_t> hash() const override { return last_.hash; }
  Value save() const override;
  void save_over(Value& earlier) const override;
  void load(const Value& state) override;
  Value observe(std::uint32_t player) const override;
  Holdings holdings() const override {
    return last_.holdings;
  }  // Only where the last reply had all.
  std::optional<Holdings> changed_holdings() override;
  bool foresee(std::span<const Action> actions) override;
  void foresee_save() override { foresees_save_ = greeting_.is_able_to("save"); }
  std::size_t saved_bytes() const override { return saved_bytes_; }
  const std::string& unsaved() const override { return unsaved_; }
  bool keeps_snapshots() const override {
    return greeting_.is_able_to("keep") && !greeting_.fresh_process;
  }
  Value keep(int slot) override;
  void foresee_going_back() override { only_goes_back_ = true; }
  List choices(const Verb& verb, const Argument& argument) const override;
  void order(FaultOrder faults) override { faults_ = std::move(faults); }
  void restart(const Start& start, Events& events) override;
  void take_the_place_of(const DistantRun& twin) override {
    ids_.restore(dynamic_cast<const RemoteRun&>(twin).ids_.ids());
  }

  // The actions of some coming ticks; none, if the game has no more to suggest.
  std::vector<std::vector<Action>> suggest(const char* op, Seed random, int players) const;
  // Throws Error if the child refuses, or its drawing is malformed.
  Drawing draw() const;
  const StepReply& last_step() const { return last_; }

 private:
  // False if one of their ids has not appeared yet.
  bool write_step(std::span<const Action> actions, bool explains);

  void send_step();
  void send_start(const Start& start);
  void take_whole_holdings(const JsonLines& replies, std::string_view op, Events& events);

  Link& link_;
  const Greeting& greeting_;
  const Files& pack_;
  OpaqueIds ids_;
  StepReply last_;
  Listing listing_;
  std::string request_;  // For a step.
  std::size_t foreseen_ = 0;
  bool foresees_save_ = false;
  bool skips_hash_;
  bool hashes_saves_;
  bool traced_;
  bool only_goes_back_;  // Its next load needs no holdings, and goes out together with its start.
  Value draws_at_start_;
  Value choices_;
  FaultOrder faults_;
  mutable std::size_t saved_bytes_ = 0;
  mutable std::string unsaved_;
};

}  // namespace cairn
