// What is to get in the way of a transfer may need a place or a tool. So everyone first goes the
// way on which another run came to that action.
#pragma once

#include "harness/explore/guesser.hpp"
#include "harness/explore/repertoire.hpp"

namespace cairn {

struct Intrusion {
  Expedition::Ticks prelude;
  Action action;
  TimedAction after;  // It is aimed at the thing that this names.
  Tick cut = 0;
};

// One for each verb that names a thing and needs a prelude. None if the script is long.
std::vector<Intrusion> intrusions_into(const Script& script, Repertoire& repertoire,
                                       const GameInfo& info);
// From the start of the run.
void intrude(Expedition& expedition, Guesser& guesser, const Script& script,
             const Intrusion& intrusion);

}  // namespace cairn
