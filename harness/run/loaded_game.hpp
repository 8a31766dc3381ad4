// The game under test: a kit with a pack loaded, and the invariants that apply to it.
#pragma once

#include "harness/kit.hpp"

namespace cairn {

class LoadedGame {
 public:
  // Throws Error with all the errors in the pack, their files placed under `folder`.
  LoadedGame(const Kit& kit, Files pack, const std::string& folder = "");

  const Kit& kit() const { return *kit_; }
  const Files& pack() const { return *pack_; }
  const Game& rules() const { return *rules_; }
  const GameInfo& info() const { return *info_; }
  const FormatChecks& format_checks() const { return format_checks_; }
  // Null if it has none. They stop when the run has finished.
  std::unique_ptr<Actor> bots(Seed seed, int players) const;

 private:
  const Kit* kit_;
  std::shared_ptr<const Files> pack_;
  std::shared_ptr<const Game> rules_;
  std::shared_ptr<const GameInfo> info_;
  FormatChecks format_checks_;
};

// An empty one, if it names none.
const LootFormat& format_of(const Kit& kit);
Value with_defaults(const Kit& kit, Value setup);
// For a JSON report: `setup`, and beside it each of its keys that has a flag.
Value setup_members(const Kit& kit, const Value& setup);

// All the invariants of one run.
class CheckerSet {
 public:
  CheckerSet() = default;
  CheckerSet(const LoadedGame& game, const Run& run);

  // Does nothing once an invariant is broken.
  void check(const Step& step);
  // For the run that a restart has made. Only the game's own begin again: to the others, goods
  // would have come from nowhere.
  void restart(const LoadedGame& game, const Run& run);
  bool any_in_force() const;
  std::vector<Skip> skipped() const;
  Findings& findings() { return findings_; }
  const Findings& findings() const { return findings_; }

 private:
  Checkers checkers_;
  Findings findings_;
};

}  // namespace cairn
