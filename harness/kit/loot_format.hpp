// A way of writing packs and loot events that several games share, and what comes with it.
#pragma once

#include <functional>
#include "harness/kit/checker.hpp"

namespace cairn {

// A flag that is short for `--set KEY=`.
struct SetupFlag {
  std::string key;
  std::string values;
  std::string help;
};

// What an event means for the story of its items.
struct Telling {
  std::string text;                             // "taken by player 2"
  std::map<std::string, std::string> others{};  // For items that it names only by their ids.
  bool stands_alone = false;                    // It is about no item: "player 2 killed enemy 9".
};

struct FormatChecks {
  std::vector<std::string> names{};
  std::vector<Skip> skipped{};
  std::function<Checkers()> make{};
};

struct LootFormat {
  std::vector<SetupFlag> flags{};
  // Fields whose keys are rolled values. One more key there is other loot, and not a new field.
  std::vector<std::string> rolled_fields{};
  // Nothing for an event that it does not know.
  std::function<std::optional<Telling>(const Event&)> tell{};
  // The same pack with other odds, in which what is rare is common; nothing if it is not in the
  // format.
  std::function<std::optional<Files>(const Files& pack, Seed)> vary_pack{};
  std::vector<std::string> check_names{};
  // None for a game that does not use the format.
  std::function<FormatChecks(const GameInfo&, const Files& pack)> checks_for{};
};

}  // namespace cairn
