// The log of a run that is still going on. Whenever the process dies, the file is a readable log.
#pragma once

#include <atomic>
#include <thread>

#include "recorder/io/output_file.hpp"
#include "recorder/log/writer.hpp"

namespace cairn {

class LiveLog {
 public:
  using ErrorSink = std::function<void(const std::string&)>;

  // Throws Error if the header cannot be written. Later errors must not stop the game: the first
  // goes to `on_error`, from any thread, and nothing more is written.
  LiveLog(std::string path, Overwrite overwrite, const Header& header, ErrorSink on_error);

  void write_ahead(const TickRecord& tick);
  void append(const TickRecord& tick);
  // Hands all that was appended to the operating system.
  void flush();
  // Writes a next tick that may still grow. It is replaced by whatever is written after it.
  void sketch(const TickRecord& tick);

  void finish(const std::string& reason);
  // Rewrites the finished log in long ranges, with the state after its last tick.
  void compact(std::optional<std::uint64_t> hash = {}, std::string keyframe = {});

  bool failed() const { return failed_; }
  Tick ticks() const { return writer_.ticks(); }

 private:
  void guarded(const std::function<void()>& work);
  void write_frame(std::string_view frame);
  void sync_each_second(const std::stop_token& stop);

  std::string path_;
  ErrorSink on_error_;
  std::atomic<bool> failed_ = false;
  OutputFile file_;
  off_t settled_bytes_ = 0;
  bool sketched_ = false;
  LogWriter writer_;
  std::jthread syncer_;
};

}  // namespace cairn
