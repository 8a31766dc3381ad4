// The edge of a game's process, and what cairn may do there. docs/faults.md tells how it judges.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/core/fields.hpp"

namespace cairn {

// What a game says of that edge.
struct Edge {
  bool fallible = false;    // It has fault points.
  bool restart = false;     // A new run can be made from what the last has left in its folder.
  bool concurrent = false;  // Its handlers overlap.
  // The holders in which all that an action did is stored when it ends; * stands for any text.
  std::vector<std::string> durable{};
  std::vector<std::string> atomic{};  // Verbs that leave each holder as before them or as after.

  bool is_declared() const { return fallible || restart; }
};

// What a call that cairn fails throws, in a linked game.
class CallFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// After a stop, the action never goes on.
enum class FaultKind { fail, hold, stop };
constexpr auto names_of(FaultKind /*tag*/) {
  return std::to_array<std::string_view>({"fail", "hold", "stop"});
}

struct Fault {
  std::size_t action = 0;  // One past the last is the end of the tick.
  std::int64_t call = 1;
  FaultKind kind = FaultKind::fail;
  bool after = false;
};

// For one step.
struct FaultOrder {
  std::vector<Fault> faults{};
  std::optional<std::int64_t> release{};  // Which held action goes on first, the oldest being 0.
};

// What became of a step's actions.
struct Calls {
  std::vector<std::vector<std::string>> places{};  // By action.
  std::int64_t waiting = 0;                        // Actions that have begun and not ended.
  std::int64_t held = 0;                           // Of those.
  bool stopped = false;

  bool has_a_sleeper() const { return waiting > held; }
};

// A linked game's calls pass through here.
class FaultPoints {
 public:
  virtual ~FaultPoints() = default;
  // Before a call and after it. False if the call must not be made.
  virtual bool pass(std::size_t action, std::string_view file, int line, bool after) = 0;
  // False if there is no held action to go on first.
  virtual bool give_way() = 0;
};

}  // namespace cairn
