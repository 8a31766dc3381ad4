// --against, and the flags that say how the two builds are compared.
#pragma once

#include "harness/checks/other_build.hpp"
#include "harness/cli/flags.hpp"
#include "harness/remote/games.hpp"

namespace cairn::cli {

class AgainstOptions {
 public:
  explicit AgainstOptions(Flags& flags);

  // These are for after parsing, and give null without --against.
  Games* games(const Games& ours);
  OtherBuild* beside(const LoadedGame& game, const Games& ours, bool own_packs);

  const std::string& command() const { return command_; }
  OtherBuild::Terms terms;

 private:
  std::string command_;
  std::optional<Games> games_;
  std::optional<OtherBuild> build_;
};

// The names of those flags.
inline const std::vector<std::string> against_flags{"--against", "--allow", "--loot-only"};

}  // namespace cairn::cli
