// Plays one run in several ways that must not matter, and compares loot and state at every tick.
#pragma once

#include "harness/replay/script.hpp"
#include "harness/work/workers.hpp"

namespace cairn {

struct DeterminismResult {
  std::optional<Violation> violation;
  bool restore_skipped = false;  // The game cannot save.
};

// Has another process, with a disturbed heap, get a script and play it. A forked process inherits
// whatever the sim has done so far, so call this before any sim runs in this one.
JobEnd play_elsewhere(const Subject& subject, const Start& start,
                      const std::function<Script()>& get_script, const Crew& crew);

// `elsewhere` is what that gave. If `sought` is the property of one check, only that is made.
DeterminismResult check_determinism(const Subject& subject, const Start& start,
                                    const Script& script, const JobEnd& elsewhere,
                                    std::string_view sought = "");

}  // namespace cairn
