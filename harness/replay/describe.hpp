// Actions, events, items and draws in words.
#pragma once

#include "recorder/log/record.hpp"
#include "sim/core/draws.hpp"

namespace cairn {

// "player 3 attack enemy=9"
std::string describe(const Action& action, const std::vector<Verb>& verbs);
// "drop #31 Iron Sword (common, level 4) from=cave1_elite ..."
std::string describe(const Event& event);
std::string describe_item(const Value& item);
// "damage 14; sharp: damage +2 (tier 1)"
std::string describe_rolls(const Value& item);
// "goblin: drew 56 of 100; 56 ≥ 40 → 16 < 30: potion_heal", and a line for rows left out.
std::vector<std::string> describe(const Draws& draws);

// "tick 1412 (1:10.6)"
std::string describe_tick(Tick tick, const GameInfo& info);
// "cave, seed 42, pack 1f0c..., dialect=design"
std::string describe_origin(std::string_view game, Seed seed, std::string_view pack,
                            const Value& setup);

}  // namespace cairn
