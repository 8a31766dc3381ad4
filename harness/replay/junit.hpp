// Results as JUnit XML, which CI services display.
#pragma once

#include <string>
#include <vector>

namespace cairn {

struct TestCase {
  enum class Outcome { passed, failure, error };

  std::string name;
  Outcome outcome = Outcome::passed;
  std::string message{};
  std::string details{};
};

std::string to_junit(const std::string& suite, const std::vector<TestCase>& cases);

}  // namespace cairn
