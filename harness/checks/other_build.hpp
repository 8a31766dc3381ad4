// The build that --against names, and the terms on which it is compared with this one.
#pragma once

#include "harness/compare/comparison.hpp"
#include "harness/run/loaded_game.hpp"
#include "harness/run/test_case.hpp"
#include "harness/run/translation.hpp"

namespace cairn {

constexpr std::string_view against_property = "against";

class OtherBuild {
 public:
  struct Terms {
    bool loot_only = false;
    std::vector<std::string> allowed{};  // Causes.
    // Where this build plays its own pack, the other plays its own. Else both play the same.
    bool own_packs = false;
  };

  // The kit must outlive it.
  OtherBuild(const Kit& kit, LoadedGame ours, Terms terms);
  OtherBuild(const OtherBuild&) = delete;

  const Kit& kit() const { return theirs_.kit(); }
  const GameInfo& info() const { return theirs_.info(); }
  const Leniency& leniency() const { return leniency_; }  // The other build is on the left.
  const Translation& translation() const { return translation_; }
  const Terms& terms() const { return terms_; }
  const Files& pack_beside(const Files& ours) const;
  bool has_another_pack() const { return pack_beside(ours_.pack()) != ours_.pack(); }
  int common_rules() const { return std::min(info().rules, ours_.info().rules); }
  bool knows(const Action& action) const { return known_verbs_[action.verb]; }
  // The run as the other build plays it.
  TestCase version_of(TestCase test) const;

  // If that failure shows only that the hashes do not mean the same, they are compared no more.
  bool gives_up_on_state(const Violation& failure, std::string_view cause);

  // The verbs that only one has, and what else is not alike.
  Lines unlike() const;

 private:
  LoadedGame ours_;
  LoadedGame theirs_;
  Terms terms_;
  Leniency leniency_;
  Translation translation_;
  std::vector<bool> known_verbs_;
};

// The cause of that failure.
constexpr std::string_view unlike_hashes = "hashes";

}  // namespace cairn
