// Which lines of a game's own code have run, and which functions never did.
#pragma once

#include "harness/kit.hpp"
#include "harness/process/firsts.hpp"
#include "harness/report/lines.hpp"

namespace cairn {

enum class Ran { never, rejected, accepted };  // The second: only in actions that were rejected.
constexpr auto names_of(Ran /*tag*/) {
  return std::to_array<std::string_view>({"never", "rejected", "accepted"});
}

struct SourceFunction {
  std::string name;
  std::int64_t line = 0;
  std::int64_t first = 0;  // A line that runs whenever it does.
  std::int64_t last = 0;
  CAIRN_FIELDS(name, line, first, last)
};

struct SourceFile {
  std::string path;
  std::map<std::int64_t, Ran> lines{};  // Those that are counted.
  std::vector<SourceFunction> functions{};
  std::string text{};  // If it can be read here.

  bool has_run(const SourceFunction& function) const;
  // Relative to the current folder, if it lies below that.
  std::string short_path() const;
};

struct IdleFunction {
  std::string name;
  std::string path;
  std::int64_t line = 0;
  bool touches_goods = false;
  CAIRN_FIELDS(name, path, line, touches_goods)
};

struct Coverage {
  std::vector<SourceFile> files;

  // Asks the game what it counts. Nothing for one that gives no coverage.
  static std::optional<Coverage> of(const Kit& kit, const Firsts& firsts,
                                    const WorkerOptions& workers);

  std::int64_t count(Ran how) const;
  // First those whose text names the ledger, or one of these kinds of goods.
  std::vector<IdleFunction> never_ran(std::span<const std::string> kinds) const;
  Lines to_lines(std::span<const std::string> kinds) const;
  Value to_json(std::span<const std::string> kinds) const;
  std::string to_lcov() const;
};

// Why a game gives none, and the remedy.
std::string why_no_coverage(const Kit& kit);

}  // namespace cairn
