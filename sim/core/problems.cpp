#include "sim/core/problems.hpp"

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_errors = 200;
constexpr std::size_t most_warnings = 1'000;

}  // namespace

std::string to_text(const Problem& problem) {
  std::string text = problem.file;
  if (!problem.place.empty()) text += (text.empty() ? "" : ": ") + problem.place;
  if (!problem.id.empty()) text += fmt::format(" ({})", problem.id);
  return printable(text.empty() ? problem.cause : fmt::format("{}: {}", text, problem.cause));
}

void Problems::error(Problem problem) {
  errors_.push_back(placed(std::move(problem)));
  if (errors_.size() < most_errors) return;
  errors_.push_back({errors_.back().file, "", "", "too many errors; the rest is not checked"});
  throw_errors();
}

void Problems::warn(Problem problem) {
  if (warnings_.size() < most_warnings) warnings_.push_back(placed(std::move(problem)));
}

void Problems::doubt(Problem problem) {
  problem.doubted = true;
  warnings_.insert(warnings_.begin(), placed(std::move(problem)));
}

Problem Problems::placed(Problem problem) const {
  if (!folder_.empty()) problem.file = folder_ + (folder_.ends_with('/') ? "" : "/") + problem.file;
  return problem;
}

void Problems::throw_errors() const {
  if (errors_.empty()) return;
  std::vector<std::string> lines;
  lines.reserve(errors_.size());
  for (const Problem& problem : errors_) lines.push_back(to_text(problem));
  throw Error(join(lines, "\n"));
}

}  // namespace cairn
