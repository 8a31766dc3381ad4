// Checks on what a game declares, and on what a run of it is started with.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

// Reads a declaration in which anything but the name may be left out.
GameInfo read_game_info(const Node& node);
// The same for a header, which may lack the name too.
GameInfo read_declaration(const Node& node);
// The other way.
Value declaration_of(const GameInfo& info);
// Throws Error, opened by `origin`, unless logs can hold this game's actions.
void check_game_info(const GameInfo& info, const std::string& origin);
constexpr bool seed_fits(Seed seed, int bits) {
  return bits >= 64 || seed >> static_cast<unsigned>(bits) == 0;
}
void check_seed(const GameInfo& info, Seed seed);
// The JSON of a declaration or a setup, unless it is past the limit.
std::string within_declaration_limit(std::string json, std::string_view what);
void check_pack_size(const Files& pack, const std::string& origin);

// cairn's faults are logged as these verbs, which follow those of a game with an edge.
enum class FaultVerb { fail, hold, release, restart };
GameInfo with_fault_verbs(GameInfo info, const Edge& edge);
// The number of the others.
std::uint32_t own_verbs(const GameInfo& info);
std::optional<FaultVerb> fault_verb_of(const Action& action, std::span<const Verb> verbs);

// A short name for the exact contents of a pack.
std::string fingerprint(const Files& pack);

}  // namespace cairn
