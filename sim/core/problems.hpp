// The errors and warnings in a user's files, gathered so that all are reported together.
#pragma once

#include <string>
#include <vector>

namespace cairn {

struct Problem {
  std::string file;
  std::string place;  // A line, or a path within a JSON document.
  std::string id;     // The definition that it is about, if any.
  std::string cause;
  bool doubted = false;
};

std::string to_text(const Problem& problem);

class Problems {
 public:
  Problems() = default;
  // Files are named as lying in this folder.
  explicit Problems(std::string folder) : folder_(std::move(folder)) {}

  // Throws what it has, once there are too many errors to be worth reading on.
  void error(Problem problem);
  void warn(Problem problem);
  // A warning, since logs may hold such a pack, of what is so surely a mistake that `check` fails.
  void doubt(Problem problem);
  void throw_errors() const;

  const std::vector<Problem>& errors() const { return errors_; }
  const std::vector<Problem>& warnings() const { return warnings_; }

 private:
  Problem placed(Problem problem) const;

  std::string folder_;
  std::vector<Problem> errors_;
  std::vector<Problem> warnings_;
};

}  // namespace cairn
