// A run as plain data: all that is needed to play it again.
#pragma once

#include "harness/kit.hpp"
#include "harness/run/origins.hpp"

namespace cairn {

struct TimedAction {
  Tick tick = 0;
  Action action;
  // Of its ids, by the places of its arguments. With these, a script can be cut about.
  std::array<Origin, Action::most_arguments> origins{};

  // With each id replaced by the one of the same origin in another run.
  Action in_run_with(const Origins& known) const;
  // An action of this tick, with the origins that its ids have in this run.
  static TimedAction traced(Tick tick, Action action, const GameInfo& info, const Origins& known);
};

struct Script {
  std::vector<TimedAction> actions;
  Tick ticks = 0;

  // The actions of the ticks that go are dropped, or else all fall in one tick.
  Script without_time(Tick begin, Tick end, bool keep_actions) const;
  auto size() const { return std::pair(actions.size(), ticks); }
};

Script with_roles_swapped(Script script, std::uint32_t one, std::uint32_t other);

struct TestCase {
  Files pack;
  Start start;
  Script script;
};

// A script's actions as lines of text, which is how they pass between processes.
void append_line(std::string& lines, const TimedAction& timed);
std::vector<TimedAction> parse_actions(std::string_view lines, Tick before = INT64_MAX);

// Plays a script from the tick `begin` to its end, whatever the tick of the run.
class ScriptActor final : public Actor {
 public:
  // With `origins`, which the run must keep up to date, ids are followed by their origins.
  explicit ScriptActor(const Script& script, Tick begin = 0, const Origins* origins = nullptr);

  bool act(Tick tick, const Run& run, const Events& last, std::vector<Action>& actions) override;

 private:
  const Script& script_;
  Tick tick_;
  std::vector<TimedAction>::const_iterator next_;
  const Origins* origins_;
};

}  // namespace cairn
