// A report that a flag may ask for. Its file is opened before the work, so a bad path costs none.
#pragma once

#include <functional>

#include "recorder/io/output_file.hpp"

namespace cairn {

class ReportFile {
 public:
  explicit ReportFile(const std::string& path) {
    if (!path.empty()) file_.emplace(path, Overwrite::yes);
  }

  void write(const std::function<std::string()>& report) {
    if (!file_) return;
    file_->write(report());
    file_->commit();
  }

 private:
  std::optional<OutputFile> file_;
};

}  // namespace cairn
