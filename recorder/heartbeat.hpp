// How a supervisor sees what the game in a worker process is doing, even once that has died.
#pragma once

#include <atomic>
#include "sim/core/game.hpp"

namespace cairn {

enum class Activity { own_work, starting, playing };

struct Heartbeat {
  std::atomic<Tick> tick{0};
  std::atomic<std::uint64_t> beats{0};  // Rises whenever the activity changes hands.
  std::atomic<Activity> activity{Activity::own_work};
};

// A worker points this at memory that it shares with its supervisor.
extern thread_local Heartbeat* current_heartbeat;

// Marks whose time is passing. Only the game's can be a hang.
class Busy {
 public:
  explicit Busy(Activity activity) : outer_(change_to(activity)) {}
  Busy(Activity activity, Tick tick) : Busy(activity) {
    if (heartbeat_ != nullptr) heartbeat_->tick.store(tick, std::memory_order_relaxed);
  }
  Busy(const Busy&) = delete;
  ~Busy() { change_to(outer_); }

 private:
  Activity change_to(Activity activity) {
    constexpr auto relaxed = std::memory_order_relaxed;
    if (heartbeat_ == nullptr) return activity;
    const Activity before = heartbeat_->activity.load(relaxed);
    heartbeat_->activity.store(activity, relaxed);
    heartbeat_->beats.store(heartbeat_->beats.load(relaxed) + 1, relaxed);
    return before;
  }

  Heartbeat* heartbeat_ = current_heartbeat;
  Activity outer_;
};

// The game has thrown, or it lives in another process and has died or talks nonsense. It counts as
// a crash.
class SimFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws the current exception on, as a SimFailure if it is the game's own.
[[noreturn]] void blame_the_game();

// Every call of a game's code goes through here: its rules, checkers, bots and planner.
template <class Call>
auto in_game(Tick tick, const Call& call, Activity activity = Activity::playing) {
  const Busy busy(activity, tick);
  try {
    return call();
  } catch (...) {
    blame_the_game();
  }
}

}  // namespace cairn
