// Text tables: one record a line, with `|` between cells.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sim/core/game.hpp"

namespace cairn::mine {

// One record. Each complaint names the file, the line and the row, and reading goes on.
class Row {
 public:
  Row(const std::string& file, std::size_t line, std::string_view text, Problems& problems);

  std::size_t size() const { return cells_.size(); }
  std::string_view cell(std::size_t column) const { return cells_[column]; }
  std::string name(std::size_t column, std::string_view what) const;
  std::int64_t integer(std::size_t column, std::string_view what, std::int64_t min,
                       std::int64_t max) const;
  // In any case.
  std::size_t one_of(std::size_t column, std::string_view what,
                     const std::vector<std::string_view>& known) const;

  void error(std::string_view cause) const;
  void warn(std::string_view cause) const;

 private:
  Problem problem(std::string_view cause) const;

  const std::string& file_;
  std::size_t line_;
  std::string_view text_;
  std::vector<std::string_view> cells_;
  Problems& problems_;
};

// With or without a plus sign.
std::optional<std::int64_t> parse_number(std::string_view text);

// Calls `read` with each row of the file, if there is one, that has these columns. With no
// columns given, a row may have any number.
void read_rows(const Files& files, const std::string& file,
               const std::vector<std::string_view>& columns, Problems& problems,
               const std::function<void(const Row&)>& read);

}  // namespace cairn::mine
