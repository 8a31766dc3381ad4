// A value at every tick of a run, as keyframes and the patches that follow them. page/film.js
// plays it back.
//
// A patch is a number to add; `[value]` to replace or insert; `[]` to delete; or an object of
// patches by key or index. That of a list may end with "splice": [place, removed, inserted...].
#pragma once

#include "sim/core/game.hpp"

namespace cairn {

// JavaScript would round a long integer, so that becomes a NUL and its digits. Text that starts
// with a NUL gets a second.
Value exact_in_a_page(Value value);

class Film {
 public:
  explicit Film(Value before_first_tick) : last_(std::move(before_first_tick)) {}

  void add_tick(Value after);
  // For each reel its first `tick`, and as `json` the value before that and a patch for each tick,
  // which is null if nothing changed.
  Value reels() const;

 private:
  struct Reel {
    Tick tick = 0;
    std::string json;
    std::size_t full_at_bytes = 0;
  };

  Value last_;
  Tick ticks_ = 0;
  std::vector<Reel> reels_;
};

}  // namespace cairn
