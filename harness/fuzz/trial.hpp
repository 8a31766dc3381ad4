// Plays one run to see how it fails, if it does.
#pragma once

#include "harness/fuzz/traced_script.hpp"
#include "harness/work/workers.hpp"

namespace cairn {

struct Trial {
  const Subject& subject;
  Start start;
  std::function<void(Performance&)> perform;
  bool deep = false;     // The determinism checks follow, if nothing else fails.
  std::string sought{};  // The property that is expected to fail, which spares the other checks.
  Where where{};
};

struct TrialResult {
  std::optional<Violation> failure{};
  bool deep = false;  // It failed in a determinism check.
  Tick ticks = 0;
  Situations reached{};
  bool restore_skipped = false;
  bool has_invariants = true;
  CAIRN_FIELDS(failure, deep, ticks, reached, restore_skipped, has_invariants)
};

// In this process. With `write_ahead`, it tells each action before the sim gets it.
TrialResult play(const Trial& trial, const Crew& crew, const Tell& write_ahead = {});

// A failing run, with all that its log needs.
struct Case {
  Subject subject;
  Start start;
  TracedScript script;
  Violation failure;
  bool deep = false;
};

// A failure that comes by chance may need this many tries to show itself again.
constexpr int most_captures = 50;

// In a worker, where a crash or a hang is a failure like any other.
std::optional<Violation> try_in_worker(const Trial& trial, const Crew& crew);
// The same, and it brings the actions back. `warm_up` runs in that worker first.
std::optional<Case> capture(const Trial& trial, const Crew& crew,
                            const std::function<void()>& warm_up = {});

Violation as_failure(const Death& death);
bool same_failure(const Violation& a, const Violation& b);

}  // namespace cairn
