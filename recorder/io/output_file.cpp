#include "recorder/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <filesystem>

#include "recorder/io/files.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

namespace fs = std::filesystem;

fs::file_status status_of(const std::string& path) {
  std::error_code ignored;
  return fs::status(path, ignored);
}

std::string draft_beside(const std::string& path) {
  static std::atomic<int> drafts{0};
  return (fs::path(path).parent_path() / fmt::format(".cairn-{}-{}.tmp", getpid(), ++drafts))
      .string();
}

}  // namespace

void check_free(const std::string& path, Overwrite overwrite) {
  const fs::file_status status = status_of(path);
  if (fs::is_directory(status)) fail("{}: is a folder, not a file", path);
  if (fs::is_regular_file(status) && overwrite == Overwrite::no) {
    fail("{}: already exists; use --force to overwrite it", path);
  }
}

OutputFile::OutputFile(std::string path, Overwrite overwrite)
    : path_(std::move(path)), overwrite_(overwrite) {
  const fs::file_status status = status_of(path_);
  if (path_ == "-") {
    path_ = "standard output";
    descriptor_ = kj::AutoCloseFd(dup(STDOUT_FILENO));
  } else if (fs::is_other(status)) {
    descriptor_ = kj::AutoCloseFd(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
  } else {
    check_free(path_, overwrite);
    if (fs::exists(status) && fs::is_symlink(path_)) path_ = fs::canonical(path_).string();
    draft_ = draft_beside(path_);
    cleanup_.emplace(SignalCleanup::remove_file(draft_));
    descriptor_ = kj::AutoCloseFd(
        open(draft_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  }
  if (descriptor() < 0) fail_system(path_, "create");
  if (fs::is_regular_file(status)) fchmod(descriptor(), static_cast<mode_t>(status.permissions()));
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes) { write_all(descriptor(), bytes, path_); }

void OutputFile::commit() {
  if (draft_.empty()) return;
  if (fsync(descriptor()) != 0) fail_system(path_, "write");
  check_free(path_, overwrite_);
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail_system(path_, "create");
  draft_.clear();
  cleanup_.reset();
}

}  // namespace cairn
