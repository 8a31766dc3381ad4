// The games within a command's reach: the program's kits, or the one behind --exec.
#pragma once

#include <list>

#include "harness/goods/economy.hpp"
#include "harness/process/child_process.hpp"
#include "harness/run/loaded_game.hpp"
#include "recorder/record.hpp"

namespace cairn {

class Games {
 public:
  // With a launch, every game is asked of that process.
  Games(const Kits& kits, Launch launch = {}, WorkerOptions workers = {})
      : kits_(kits), launch_(std::move(launch)), workers_(workers) {}

  // An empty name means the first game. Throws Error.
  const Kit& kit(const std::string& name);
  const Kit& kit_named_in(const std::string& origin, const std::string& name);
  // For every log from here on. Throws Error.
  void use_economy(const std::string& path);
  // The kit with the economy in that file, or with an open one if the path is empty.
  const Kit& with_economy(const Kit& kit, const std::string& path);
  // With the economy of the command line, or else the one that a finding names, if that is there.
  const Kit& kit_of(const Header& header, const std::string& log_name);
  // The game of a log, with the pack in that log.
  LoadedGame game_of(const Header& header, const std::string& log_name);

  const Launch& launch() const { return launch_; }
  const std::string& command() const { return launch_.command; }
  const Kits& built_in() const { return kits_; }
  const WorkerOptions& workers() const { return workers_; }
  // What a command that is suggested to the user needs to reach the same games.
  std::string flags() const;

 private:
  const Kits& kits_;
  Launch launch_;
  WorkerOptions workers_;
  std::list<Kit> remote_kits_;
  std::optional<FlowRules> economy_;
  std::map<std::pair<const Kit*, std::string>, Kit> kits_with_economies_;
};

// The kit's own pack, if no folder is given.
Files read_pack(const Kit& kit, const std::string& folder);
LoadedGame load_game(const Kit& kit, const std::string& folder);
// Loads the pack of a folder for its errors and warnings alone.
Problems check_pack(const Kit& kit, const Files& pack, const std::string& folder);

// What the command line says of a run. It overrides a text form's header.
struct RunChoice {
  std::string game{};
  std::string data{};
  std::optional<Seed> seed{};
  Value setup = Object{};
};

}  // namespace cairn
