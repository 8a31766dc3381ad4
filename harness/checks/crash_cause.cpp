#include "harness/checks/crash_cause.hpp"
#include <algorithm>
#include <regex>
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::size_t most_line_bytes = 300;

std::string place_in(const std::string& line) {
  static const std::regex place(R"re(([\w-]+\.[A-Za-z]{1,4})(?:", line |:line |:)(\d+))re");
  std::smatch found;
  return std::regex_search(line, found, place) ? found.format("$1:$2") : "";
}

bool names_a_fault(const std::string& line) {
  static const std::regex word("panic|error|exception|assert|fatal|what\\(\\)", std::regex::icase);
  static const std::regex stack_frame(R"(^(\s+at |\s+File |\t|    ))");
  return std::regex_search(line, word) && !std::regex_search(line, stack_frame);
}

std::string without_particulars(const std::string& line) {
  static const std::regex particular(R"('[^']*'|"[^"]*"|0x[0-9a-f]+|[0-9a-f-]{16,}|-?\d+(\.\d+)?)");
  return std::regex_replace(std::string(trim(line)), particular, "_");
}

}  // namespace

std::string crash_cause(const WorkerFailure& failure) {
  // A cause with a message of its own, and perhaps a stack, says all. Else standard error must.
  const bool has_message = failure.cause.find(": ") != std::string::npos;
  const std::string ending = has_message ? "" : failure.cause + ": ";
  std::vector<std::string> lines;
  for (const std::string_view line : split(has_message ? failure.cause : failure.errors, '\n')) {
    if (!trim(line).empty() && lines.size() < 200) lines.push_back(abridge(line, most_line_bytes));
  }
  // A shell adds a line for a program that a signal has ended.
  static const std::regex shells_line(
      R"(^(Aborted|Segmentation fault|Killed|Illegal instruction|Floating point exception|Bus error)\b)");
  if (!has_message && !lines.empty() && std::regex_search(lines.back(), shells_line))
    lines.pop_back();
  if (lines.empty()) return failure.cause;

  const auto last_fault = std::find_if(lines.rbegin(), lines.rend(), names_a_fault);
  const auto headline = has_message                  ? lines.begin()
                        : last_fault != lines.rend() ? last_fault.base() - 1
                                                     : lines.end() - 1;
  // Python prints the innermost call last, and the others print it first.
  std::string place;
  const bool innermost_last = std::ranges::any_of(
      lines, [](const std::string& line) { return line.starts_with("Traceback"); });
  for (auto line = innermost_last ? lines.begin() : headline;
       line != lines.end() && (innermost_last || place.empty()); ++line) {
    if (std::string found = place_in(*line); !found.empty()) place = std::move(found);
  }
  return ending + (place.empty() ? without_particulars(*headline) : "at " + place);
}

}  // namespace cairn
