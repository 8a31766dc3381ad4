// `cairn conform`: whether an adapter keeps to the protocol, and what its game gets from cairn.
#pragma once

#include "harness/checks/cause.hpp"
#include "harness/checks/registry.hpp"
#include "harness/process/child_process.hpp"

namespace cairn {

struct AdapterFault {
  std::string check;
  std::string detail;
  std::string request{};
  std::string reply{};  // Empty if none came.
  std::string remedy{};
  CAIRN_FIELDS(check, detail, request, reply, remedy)
};

struct Offer {
  std::string name;
  std::string unlocks;
  CAIRN_FIELDS(name, unlocks)
};

struct Conformance {
  std::string game;
  Checks checks;
  std::vector<AdapterFault> faults;
  std::vector<Offer> offered;
  std::vector<Offer> could_offer;
  bool untested = false;              // It accepted no action, or crashed before much was shown.
  std::vector<std::string> left_out;  // Verbs that have crashed the game.
  CAIRN_FIELDS(game, checks, faults, offered, could_offer, untested, left_out)
};

// It is asked once the game has told its name.
using KnownCauses = std::function<std::vector<Cause>(const std::string& game)>;

// With no `pack`, it has the game's own.
Conformance check_conformance(const Launch& launch, const std::string& game,
                              const std::optional<Files>& pack, const WorkerOptions& workers,
                              const KnownCauses& known);

}  // namespace cairn
