// One run as a planner or a script plays it, watched for whatever is being sought.
#pragma once

#include "harness/fuzz/origins.hpp"
#include "harness/replay/script.hpp"
#include "harness/replay/where.hpp"
#include "recorder/driver.hpp"

namespace cairn {

// What a run with a matching event counts as breaking.
constexpr std::string_view where_property = "where";

class Performance {
 public:
  // Called with the actions of a tick before the sim gets them.
  using WriteAhead = std::function<void(std::span<const Action>, const Origins&)>;

  // With `where`, it seeks such an event instead of a broken invariant.
  Performance(const Subject& subject, const Start& start, const Where& where,
              WriteAhead write_ahead = {});

  void add(Action action) { queued_.push_back(std::move(action)); }
  // Plays what was added. False once there is no point in going on.
  bool tick();
  bool wait(int ticks);
  bool over() const;
  // Lets a script go on for as long as it likes, even after the run has finished.
  void lift_limits() { unlimited_ = true; }

  const Subject& subject() const { return subject_; }
  const Driver& driver() const { return driver_; }
  const Origins& origins() const { return origins_; }
  std::vector<Action>& queued() { return queued_; }
  const Script& script() const { return script_; }
  Referee& referee() { return referee_; }

 private:
  const Subject& subject_;
  const Where& where_;
  WriteAhead write_ahead_;
  Driver driver_;
  Referee referee_;
  Origins origins_;
  std::vector<Action> queued_;
  Script script_;
  bool unlimited_ = false;
};

}  // namespace cairn
