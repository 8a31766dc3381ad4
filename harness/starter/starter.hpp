// `cairn init`: a small game with its adapter, its library, a first test and a CI job.
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

struct Starter {
  Files files;  // By their paths.
  // Shell commands. The first may be empty.
  std::string build;
  std::string exec;
  std::string test;
};

// Throws Error for a language that has none.
Starter starter_for(const std::string& language);
std::vector<std::string> starter_languages();
// Throws Error, and writes nothing, if any of its files is there already.
void write_starter(const Starter& starter, const std::string& folder);

}  // namespace cairn
