// The ways in which `cairn conform` tries an adapter. Each throws if it finds a fault.
#pragma once

#include "harness/checks/cause.hpp"
#include "harness/remote/link.hpp"
#include "harness/remote/replies.hpp"
#include "harness/run/cast.hpp"
#include "harness/run/loaded_game.hpp"

namespace cairn {

// Each probe has its own processes of the game.
struct Adapter {
  const Greeting& greeting;
  Link& link;  // For talk that no run would have.
  const LoadedGame& game;
  const LoadedGame& twin;                  // In another process.
  std::vector<std::string>& step_replies;  // All that have come.
  const Cast& cast;
  const std::set<std::uint32_t>& avoided_verbs;  // They have crashed the game.
  const std::vector<Cause>& known;               // Bugs of the game's, which fail no probe.
};

// Thrown by a probe that has found no fault, but cannot vouch for the adapter either.
struct Doubt {
  std::string reason;
  std::string remedy;
  bool is_grave = false;  // No later probe can show much.
  CAIRN_FIELDS(reason, remedy, is_grave)
};

// A fault whose cause is known better than its probe's remedy tells.
struct Diagnosis : Error {
  Diagnosis(const std::string& fault, std::string its_remedy)
      : Error(fault), remedy(std::move(its_remedy)) {}

  std::string remedy;
};

struct Probe {
  std::string_view name;
  std::string_view ability;              // It is made only if the game claims this.
  std::int64_t (*make)(const Adapter&);  // It gives how much it has judged.
  std::string_view remedy;
  bool is_a_ground = false;  // If it fails, so would all that follow.
};

std::span<const Probe> all_probes();

}  // namespace cairn
