// The games within a command's reach: the program's kits, or the one behind --exec.
#pragma once

#include <list>

#include "harness/subject.hpp"
#include "harness/work/workers.hpp"
#include "recorder/log/record.hpp"

namespace cairn {

class Games {
 public:
  // With a command, every game is asked of that child process.
  Games(const Kits& kits, std::string command = "", Crew crew = {})
      : kits_(kits), command_(std::move(command)), crew_(crew) {}

  // An empty name means the first game. Throws Error.
  const Kit& kit(const std::string& name);
  const Kit& kit_named_in(const std::string& origin, const std::string& name);
  // The game of a log, with the pack in that log.
  Subject subject_of(const Header& header, const std::string& log_name);

  const Kits& built_in() const { return kits_; }
  const Crew& crew() const { return crew_; }
  // What a command that is suggested to the user needs to reach the same games.
  std::string flags() const;

 private:
  const Kits& kits_;
  std::string command_;
  Crew crew_;
  std::list<Kit> remote_kits_;
};

// The kit's own pack, if no folder is given.
Subject load_subject(const Kit& kit, const std::string& folder);

// Quoted if need be, for a command that is suggested to the user.
std::string shell_word(std::string_view text);

}  // namespace cairn
