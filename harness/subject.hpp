// The game under test: a kit with a pack loaded, and the invariants that apply to it.
#pragma once

#include "harness/kit.hpp"

namespace cairn {

namespace cave {
struct World;
}

class Subject {
 public:
  // Throws Error with all the errors in the pack, their files placed under `folder`.
  Subject(const Kit& kit, Files pack, const std::string& folder = "");

  const Kit& kit() const { return *kit_; }
  const Files& pack() const { return *pack_; }
  const Game& game() const { return *game_; }
  const GameInfo& info() const { return game_->info(); }

  Checkers checkers(const Run& run) const;
  // Why the item invariants cannot use a pack that looked as if it were meant for them.
  const std::string& item_rules_error() const { return item_rules_error_; }

 private:
  const Kit* kit_;
  std::shared_ptr<const Files> pack_;
  std::shared_ptr<const Game> game_;
  std::shared_ptr<const cave::World> item_rules_;
  std::string item_rules_error_;
};

// Loads a pack for its errors and warnings alone.
Problems check_pack(const Kit& kit, const Files& pack, const std::string& folder);

// All the invariants of one run.
class Referee {
 public:
  Referee() = default;
  Referee(const Subject& subject, const Run& run);

  // Does nothing once an invariant is broken.
  void check(const Step& step);

  bool has_checkers() const {
    return std::any_of(checkers_.begin(), checkers_.end(), std::mem_fn(&Checker::is_in_force));
  }
  Findings& findings() { return findings_; }
  const Findings& findings() const { return findings_; }

 private:
  Checkers checkers_;
  Findings findings_;
};

}  // namespace cairn
