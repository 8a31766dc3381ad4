#include "recorder/cleanup/scratch.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <optional>

#include "recorder/cleanup/cleanup.hpp"
#include "sim/core/error.hpp"

namespace cairn {
namespace {

std::string make_folder_within(const std::string& parent) {
  std::string path = parent + "/cairn-XXXXXX";
  if (mkdtemp(path.data()) == nullptr)
    fail("{}: cannot make a folder there: {}", parent, std::strerror(errno));
  return path;
}

// A game may make its folder again after that was removed, so all of a process's lie in this one.
class Parent {
 public:
  ~Parent() {
    if (std::error_code ignored; owner_ == getpid()) std::filesystem::remove_all(path_, ignored);
  }

  const std::string& path() {
    if (owner_ == getpid()) return path_;
    // A database waits for the disk at each commit, unless its files are in memory.
    const bool in_memory = std::getenv("TMPDIR") == nullptr && access("/dev/shm", W_OK) == 0;
    path_ = make_folder_within(
        in_memory ? "/dev/shm" : std::filesystem::absolute(std::filesystem::temp_directory_path()));
    owner_ = getpid();
    cleanup_.emplace(SignalCleanup::remove_folder(path_));
    return path_;
  }

 private:
  pid_t owner_ = 0;
  std::string path_;
  std::optional<SignalCleanup> cleanup_;
};

}  // namespace

ScratchFolder::ScratchFolder() {
  static Parent parent;
  path_ = make_folder_within(parent.path());
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace cairn
