// The first difference between two lists of one tick's loot events.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

struct LootChange {
  std::optional<Event> before;  // Either is missing where its list ends first.
  std::optional<Event> after;
  std::vector<std::string> fields;  // "item.rarity: uncommon != common"
};

// Only what `before` could have held is compared: its fields, and the kinds of event in `known`.
std::optional<LootChange> find_loot_change(std::span<const Event> before,
                                           std::span<const Event> after, const GameInfo& known);

// Why a replay cannot compare all of today's loot with a log's, or empty if it can.
std::string why_loot_goes_uncompared(const GameInfo& recorded, const GameInfo& today);

// Where two snapshots differ, apart from the fields that the game wants left out.
std::vector<std::string> state_differences(const Value& before, const Value& after,
                                           const GameInfo& info);

}  // namespace cairn
