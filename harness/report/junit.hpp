// Results as JUnit XML, which CI services display.
#pragma once

#include <string>
#include <vector>

namespace cairn {

struct JUnitCase {
  enum class Outcome { passed, failure, error, skipped };

  std::string name;
  Outcome outcome = Outcome::passed;
  std::string message{};
  std::string details{};
};

struct JUnitSuite {
  std::string name;
  std::vector<JUnitCase> cases{};
};

std::string to_junit(const std::vector<JUnitSuite>& suites);

}  // namespace cairn
