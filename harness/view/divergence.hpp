// The log and its replay side by side, at the ticks where they first differ.
#pragma once

#include "harness/replay/playback.hpp"
#include "harness/view/rows.hpp"

namespace cairn {

class Divergence {
 public:
  Divergence(const std::string& path, const Playback& playback, const LoadedGame& game)
      : log_(path), playback_(playback), game_(game) {}

  // The playback has just compared this step. Marks the first loot that differs among its rows.
  void hear(const Step& step, PageRows& rows);
  // One for each such tick.
  const List& sides() const { return sides_; }

 private:
  const TickRecord& recorded_at(Tick tick);

  LogReader log_;
  const Playback& playback_;
  const LoadedGame& game_;
  List sides_;
};

}  // namespace cairn
