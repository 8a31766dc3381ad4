// All that a C++ game needs of cairn. docs/adding-a-game.md shows how it is used.
#pragma once

#include "harness/kit.hpp"
#include "sim/core/described_run.hpp"
#include "sim/core/error.hpp"
#include "sim/core/pcg.hpp"

namespace cairn {

// The whole `cairn` program, for these games. The first is the default. Gives the exit code.
int run_command_line(int argc, char** argv, const Kits& kits);

struct LogVerdict {
  std::string file;
  std::string verdict;  // As `cairn replay --json` has it: "match", "diverged"...
  bool state_checked = false;
  std::string report;
};

// Replays a log, or those below a folder, each in a forked process.
std::vector<LogVerdict> verify_logs(const Kits& kits, const std::string& path);

// Both of those give each kit that names no format the built-in one. These leave the kits as they
// are. A game behind --exec is taken to use the format of the first.
int run_commands(int argc, char** argv, const Kits& kits);
std::vector<LogVerdict> verify_corpus(const Kits& kits, const std::string& path);

}  // namespace cairn
