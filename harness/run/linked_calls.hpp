// The fault points of a game that is linked in. A step that is to be held gets a thread, and of all
// threads one runs at a time.
#pragma once

#include <list>
#include <memory>

#include "sim/core/game.hpp"

namespace cairn {

class LinkedCalls {
 public:
  explicit LinkedCalls(const GameInfo& info);
  LinkedCalls(const LinkedCalls&) = delete;
  ~LinkedCalls();

  // What a library does for such an order. A hold keeps back the rest of its step too.
  void step(Run& run, std::span<const Action> actions, const FaultOrder& order, Events& events);
  // The held steps unwind, and make no more calls.
  void abandon();

 private:
  class Flight;

  bool release(std::size_t which);

  const GameInfo& info_;
  std::list<std::unique_ptr<Flight>> held_;
  Events* events_ = nullptr;  // Of the step that is in play.
};

// Adds the loot, the notes and the ledger of one to the other, but not its rejections.
void pass_on_all_but_rejections(const Events& from, Events& to);
std::string reason_for_rejecting(std::size_t index, std::span<const Event> events);

}  // namespace cairn
