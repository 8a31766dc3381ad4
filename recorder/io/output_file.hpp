// A file that appears whole or not at all.
#pragma once

#include <kj/io.h>

#include <optional>
#include <string>
#include <string_view>

#include "recorder/cleanup/cleanup.hpp"
#include "sim/core/error.hpp"

namespace cairn {

enum class Overwrite { no, yes };

class AlreadyExists : public Error {
 public:
  using Error::Error;
};

// Throws Error if `path` is in the way. For commands that would otherwise find out after long work.
void check_free(const std::string& path, Overwrite overwrite);

// Writes beside `path`, and takes its name only at `commit`.
class OutputFile {
 public:
  OutputFile(std::string path, Overwrite overwrite);
  OutputFile(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes);
  // The file stays open, so that a live recording can go on after its header. Without leave to
  // overwrite, one of two processes that race for a name gets AlreadyExists.
  void commit();

  const std::string& path() const { return path_; }
  int descriptor() const { return descriptor_.get(); }
  // A device, a pipe or a descriptor such as /dev/stdout, which is written directly.
  bool is_stream() const { return is_stream_; }

 private:
  std::string path_;
  Overwrite overwrite_;
  bool is_stream_ = false;
  std::string draft_;
  std::optional<SignalCleanup> cleanup_;
  kj::AutoCloseFd descriptor_;
};

}  // namespace cairn
