#include "sim/loot/nesting.hpp"

#include <algorithm>

#include "sim/core/limits.hpp"

namespace cairn::loot {
namespace {

class NestingCheck {
 public:
  NestingCheck(Catalog<Table>& tables, Problems& problems)
      : tables_(tables), problems_(problems), heights_(tables.size()) {}

  // Measures a table after those within it. A fault is reported where it arises, and counts as
  // nothing for the tables further out.
  void measure(std::size_t place) {
    if (heights_[place] != 0) return;
    path_.push_back(place);
    std::size_t height = 1;
    std::int64_t picks_per_roll = 1;
    for (const Entry& entry : tables_[place].entries) {
      if (entry.kind != Entry::Kind::table || !may_enter(entry.target)) continue;
      measure(entry.target);
      height = std::max(height, heights_[entry.target] + 1);
      picks_per_roll = std::max(picks_per_roll, tables_[entry.target].most_picks);
    }
    path_.pop_back();
    heights_[place] = height > limits::table_nesting ? too_deep(place) : height;
    set_most_picks(place, picks_per_roll * tables_[place].rolls.max);
  }

 private:
  bool may_enter(std::size_t place) {
    const auto again = std::find(path_.begin(), path_.end(), place);
    if (again != path_.end()) {
      std::string loop;
      for (auto step = again; step != path_.end(); ++step) loop += tables_[*step].id + " -> ";
      report(place, "a loop of tables: " + loop + tables_[place].id);
      return false;
    }
    if (path_.size() < limits::table_nesting) return true;
    too_deep(path_.front());
    return false;
  }

  std::size_t too_deep(std::size_t place) {
    report(place, fmt::format("tables nest deeper than the limit of {}", limits::table_nesting));
    return 1;
  }

  void set_most_picks(std::size_t place, std::int64_t picks) {
    if (picks <= limits::picks_per_drop) {
      tables_[place].most_picks = picks;
    } else {
      report(place, fmt::format("one drop could make {} picks (nested rolls multiply); the limit "
                                "is {}",
                                picks, limits::picks_per_drop));
    }
  }

  void report(std::size_t place, std::string cause) {
    problems_.error(
        {"tables.json", fmt::format("[{}]", place), tables_[place].id, std::move(cause)});
  }

  Catalog<Table>& tables_;
  Problems& problems_;
  std::vector<std::size_t> heights_;  // Zero until measured.
  std::vector<std::size_t> path_;
};

}  // namespace

void check_nesting(Catalog<Table>& tables, Problems& problems) {
  NestingCheck check(tables, problems);
  for (std::size_t place = 0; place < tables.size(); ++place) check.measure(place);
}

}  // namespace cairn::loot
