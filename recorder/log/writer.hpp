// Writes a log as a stream: memory does not grow with the length of the run.
#pragma once

#include <functional>

#include "recorder/log/columns.hpp"
#include "recorder/log/frames.hpp"

namespace cairn {

using ByteSink = std::function<void(std::string_view)>;

class LogWriter {
 public:
  // Writes the header at once. Each call of `sink` is given one whole frame.
  LogWriter(ByteSink sink, const Header& header, Packing packing);

  // Ticks come in order, none left out. They are gathered into ranges.
  void append(const TickRecord& tick);
  // Writes the inputs of the next tick now, before it is played. `append` then adds its results.
  void write_ahead(const TickRecord& tick);
  // Adds the state after the last tick, if that tick has not been written yet.
  void set_last_state(std::optional<std::uint64_t> hash, std::string keyframe);
  void flush();
  void finish(std::string reason);

  // The frame that would hold this tick alone, were it the next.
  std::string preview(const TickRecord& tick);

  Tick ticks() const { return ticks_; }

 private:
  bool range_ends_before(const TickRecord& tick) const;
  std::string inputs_message(const TickRecord& tick) const;
  std::string results_message(Results results);

  ByteSink sink_;
  std::vector<Verb> verbs_;
  Tick range_ticks_;
  FramePacker packer_;
  Tick ticks_ = 0;
  Tick answered_ticks_ = 0;
  Inputs inputs_;
  Results results_;
  std::size_t range_bytes_ = 0;
  std::string last_keyframe_;
};

}  // namespace cairn
