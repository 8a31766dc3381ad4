// A new, empty folder that is removed with all that is in it, also when a signal ends the process.
#pragma once

#include <string>

namespace cairn {

class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace cairn
