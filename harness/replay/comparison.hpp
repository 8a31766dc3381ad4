// Holds each replayed tick against its record, and keeps what a report will need.
#pragma once

#include "harness/replay/playback.hpp"

namespace cairn {

struct KeyframeChange {
  Tick tick = 0;
  std::vector<std::string> fields;
};

class RecordComparison {
 public:
  RecordComparison(const Playback& playback, const Subject& subject);

  void compare(const TickRecord& tick);

  // The first tick at which loot or state differed.
  std::optional<Tick> first_tick() const;
  // Why some or all of the state went unchecked, or empty.
  std::string why_state_was_skipped() const;
  bool state_is_foreign() const { return !foreign_.empty(); }

  std::optional<Tick> state_change_tick;
  std::optional<KeyframeChange> keyframe_change;  // The first at or after that tick.
  std::int64_t newly_rejected = 0;
  std::vector<std::string> first_newly_rejected;

 private:
  void compare_state(const TickRecord& tick);
  void compare_keyframe(const TickRecord& tick);
  void compare_rejections(const TickRecord& tick);

  const Playback& playback_;
  const GameInfo& info_;
  std::string foreign_;
  Tick unhashed_ticks_ = 0;
};

}  // namespace cairn
