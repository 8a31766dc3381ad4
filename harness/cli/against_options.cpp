#include "harness/cli/against_options.hpp"

namespace cairn::cli {

AgainstOptions::AgainstOptions(Flags& flags) {
  flags.text("--against", "'COMMAND'", "Step this build and that one in lockstep", command_);
  flags.many("--allow", "CAUSE", "Set this difference from that build aside; may be repeated",
             terms.allowed);
  flags.flag("--loot-only", terms.loot_only,
             "Judge by loot and rejections, for a build whose state hashes differ");
}

Games* AgainstOptions::games(const Games& ours) {
  if (command_.empty() && !terms.allowed.empty()) fail("--allow needs --against");
  if (command_.empty()) return nullptr;
  return games_ ? &*games_ : &games_.emplace(ours.built_in(), Launch{command_}, ours.workers());
}

OtherBuild* AgainstOptions::beside(const LoadedGame& game, const Games& ours, bool own_packs) {
  Games* const theirs = games(ours);
  if (theirs == nullptr && terms.loot_only) fail("--loot-only needs --against here");
  if (theirs == nullptr) return nullptr;
  terms.own_packs = own_packs;
  return &build_.emplace(theirs->kit(game.info().game), game, terms);
}

}  // namespace cairn::cli
