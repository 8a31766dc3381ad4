// Plays a test case again in ways that must not matter, and compares each with what was played.
#pragma once

#include "harness/checks/registry.hpp"
#include "harness/checks/replaying.hpp"
#include "harness/process/workers.hpp"

namespace cairn {

// It opens the reason for which same_after_restore is skipped, if loads cannot be trusted.
constexpr std::string_view load_falls_short = "the library does not save all that the game needs";

// Without a change, before that is blamed.
constexpr int plays_that_must_agree = 5;

struct DeterminismOptions {
  std::string only{};      // The one check to make, if it names one.
  bool thorough = true;    // A fuzzer, which checks many runs, takes less trouble over each.
  bool may_pause = false;  // For a second, which shows a clock that cannot be faked.
  bool may_fake_clock = true;
  bool persists =
      false;  // It plays the run again very many times, for a fault that comes by chance.
  unsigned hasty_rounds = 1;  // Each takes a process, with other hash seeds and another seed first.
};

// In the process that has just played it. Both add to `checks`.
std::optional<Violation> check_determinism_here(const PlayedRun& played,
                                                const DeterminismOptions& options, Checks& checks);
// In fresh processes, so from one that has run no sim. `found_here` is what the first gave; this
// gives it back under the name of its cause.
std::optional<Violation> check_determinism_elsewhere(const PlayedRun& played,
                                                     std::optional<Violation> found_here,
                                                     const DeterminismOptions& options,
                                                     const WorkerOptions& workers, Checks& checks);

// The same for runs that have passed here, with one process for all in each round. It gives the
// place of the first that differs.
std::optional<std::pair<std::size_t, Violation>> check_determinism_elsewhere(
    std::span<const PlayedRun> runs, const DeterminismOptions& options,
    const WorkerOptions& workers, Checks& checks);

// Whether a process that has played other runs can make that check as well as a fresh one.
bool needs_no_fresh_process(std::string_view property);

}  // namespace cairn
