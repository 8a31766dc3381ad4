#include "recorder/log/live_log.hpp"

#include <unistd.h>

#include <condition_variable>
#include <filesystem>

#include "recorder/io/files.hpp"
#include "recorder/log/reader.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

void rewrite_compactly(const std::string& path, std::optional<std::uint64_t> hash,
                       std::string keyframe) {
  LogReader log(path);
  OutputFile file(path, Overwrite::yes);
  LogWriter writer([&](std::string_view frame) { file.write(frame); }, log.header(),
                   Packing::small);
  while (const TickRecord* tick = log.next()) writer.append(*tick);
  if (!log.ending().sound())
    fail("{}: changed while it was being written: {}", path, log.ending().reason);
  writer.set_last_state(hash, std::move(keyframe));
  writer.finish(log.ending().reason);
  file.commit();
}

}  // namespace

LiveLog::LiveLog(std::string path, Overwrite overwrite, const Header& header, ErrorSink on_error)
    : path_(std::move(path)),
      on_error_(std::move(on_error)),
      file_(path_, overwrite),
      writer_([this](std::string_view frame) { write_frame(frame); }, header, Packing::fast) {
  file_.commit();
  syncer_ = std::jthread([this](const std::stop_token& stop) { sync_each_second(stop); });
}

void LiveLog::write_ahead(const TickRecord& tick) {
  guarded([&] { writer_.write_ahead(tick); });
}

void LiveLog::append(const TickRecord& tick) {
  guarded([&] { writer_.append(tick); });
}

void LiveLog::flush() {
  guarded([&] { writer_.flush(); });
}

void LiveLog::sketch(const TickRecord& tick) {
  guarded([&] {
    writer_.flush();
    const off_t settled = settled_bytes_;
    write_frame(writer_.preview(tick));
    settled_bytes_ = settled;
    sketched_ = true;
  });
}

void LiveLog::finish(const std::string& reason) {
  guarded([&] { writer_.finish(reason); });
}

void LiveLog::compact(std::optional<std::uint64_t> hash, std::string keyframe) {
  syncer_ = {};
  if (file_.is_stream() || !std::filesystem::exists(path_)) return;
  guarded([&] { rewrite_compactly(path_, hash, std::move(keyframe)); });
}

void LiveLog::guarded(const std::function<void()>& work) {
  if (failed_) return;
  try {
    work();
  } catch (const Error& error) {
    if (!failed_.exchange(true)) on_error_(error.what());
  }
}

void LiveLog::write_frame(std::string_view frame) {
  if (std::exchange(sketched_, false) &&
      (ftruncate(file_.descriptor(), settled_bytes_) != 0 ||
       lseek(file_.descriptor(), settled_bytes_, SEEK_SET) < 0)) {
    fail_system(path_, "write");
  }
  file_.write(frame);
  settled_bytes_ += static_cast<off_t>(frame.size());
}

void LiveLog::sync_each_second(const std::stop_token& stop) {
  std::mutex mutex;
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex);
  while (!sleeper.wait_for(lock, stop, std::chrono::seconds(1),
                           [&] { return stop.stop_requested(); })) {
    guarded([&] {
      // A pipe cannot be synced, and need not be.
      if (fdatasync(file_.descriptor()) != 0 && errno != EINVAL) fail_system(path_, "write");
    });
  }
}

}  // namespace cairn
