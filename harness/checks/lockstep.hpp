// Another build, stepped beside one run of this build until the two part.
#pragma once

#include "harness/checks/other_build.hpp"
#include "harness/checks/registry.hpp"
#include "harness/run/session.hpp"

namespace cairn {

struct LockstepTally {
  Tick ticks = 0;                                   // That were compared.
  std::map<std::string, std::int64_t> set_aside{};  // By the cause that was allowed.

  CAIRN_FIELDS(ticks, set_aside)
  void add(const LockstepTally& more);
};

struct Parting {
  Violation violation;
  std::string cause;
};

class Lockstep {
 public:
  struct Checkpoint {
    Value snapshot;
    std::optional<Stock> stock;
  };

  Lockstep(const OtherBuild& other, const LoadedGame& game, const Start& start, Session& ours);

  // After a difference that is meant, both must be saved at that very tick.
  bool may_work_ahead() const { return other_.terms().allowed.empty(); }
  bool foresee(std::vector<Action> actions);
  // Plays the tick that this build has just played. The first parting that is not allowed stays.
  void follow(const Step& played);
  const std::optional<Parting>& parting() const { return parting_; }
  // Where only the hashes differed, plays the run again to see why. Neither build can go on after.
  void explain(const Script& script);

  // Nothing if the other build cannot save.
  std::optional<Checkpoint> checkpoint(int slot);
  void go_back(const Checkpoint& point, Tick ticks);

  LockstepTally take_tally() { return std::exchange(tally_, {}); }
  void add_to(Checks& checks) const;

 private:
  void step(Session& theirs, std::span<const Action> actions) const;
  Parting parting_at(const Step& played) const;
  Parting parting_of_states(const Value& theirs, const Value& ours) const;
  std::string with_verbs(std::string_view what, std::span<const Action> actions) const;
  void catch_up();
  void leave(std::string reason, std::string remedy);

  const OtherBuild& other_;
  const LoadedGame& game_;
  const Start& start_;
  Session& ours_;
  std::unique_ptr<Game> rules_;
  std::optional<Session> theirs_;  // Unless it was left behind.
  Comparison comparison_;
  std::optional<Parting> parting_;
  bool is_explained_ = true;
  std::optional<Skip> left_behind_;
  LockstepTally tally_;
};

}  // namespace cairn
