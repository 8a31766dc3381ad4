#include "harness/replay/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include "sim/core/text.hpp"

namespace cairn {
namespace {

// XML cannot hold control characters even as entities, so they are spelt out.
std::string escaped(std::string_view text) {
  return boost::property_tree::xml_parser::encode_char_entities(printable_lines(text));
}

}  // namespace

std::string to_junit(const std::string& suite, const std::vector<TestCase>& cases) {
  const auto count = [&](TestCase::Outcome outcome) {
    return std::count_if(cases.begin(), cases.end(),
                         [&](const TestCase& each) { return each.outcome == outcome; });
  };
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n<testsuite name=\"{}\" "
      "tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
      escaped(suite), cases.size(), count(TestCase::Outcome::failure),
      count(TestCase::Outcome::error));
  for (const TestCase& each : cases) {
    xml +=
        fmt::format(R"(  <testcase classname="{}" name="{}">)", escaped(suite), escaped(each.name));
    if (each.outcome != TestCase::Outcome::passed) {
      xml += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                         each.outcome == TestCase::Outcome::failure ? "failure" : "error",
                         escaped(each.message), escaped(each.details));
    } else if (!each.details.empty()) {
      xml += fmt::format("<system-out>{}</system-out>", escaped(each.details));
    }
    xml += "</testcase>\n";
  }
  return xml + "</testsuite>\n</testsuites>\n";
}

}  // namespace cairn
