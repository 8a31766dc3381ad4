#include "sim/mine/pipe_table.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::mine {

Row::Row(const std::string& file, std::size_t line, std::string_view text, Problems& problems)
    : file_(file), line_(line), text_(text), cells_(split(text, '|')), problems_(problems) {
  for (std::string_view& cell : cells_) cell = trim(cell);
}

std::string Row::name(std::size_t column, std::string_view what) const {
  if (cell(column).empty() || cell(column).size() > limits::name_bytes) {
    error(fmt::format("expected {} of 1 to {} bytes", what, limits::name_bytes));
  }
  return std::string(cell(column));
}

std::int64_t Row::integer(std::size_t column, std::string_view what, std::int64_t min,
                          std::int64_t max) const {
  const auto number = parse_number(cell(column));
  if (number && *number >= min && *number <= max) return *number;
  error(fmt::format("expected {} to be a whole number from {} to {}, found {}", what, min, max,
                    quote(cell(column))));
  return std::clamp<std::int64_t>(1, min, max);
}

std::size_t Row::one_of(std::size_t column, std::string_view what,
                        const std::vector<std::string_view>& known) const {
  const auto found = std::find(known.begin(), known.end(), lowercase(cell(column)));
  if (found != known.end()) return static_cast<std::size_t>(found - known.begin());
  error(fmt::format("expected {} to be one of {}, found {}", what, join(known, ", "),
                    quote(cell(column))));
  return 0;
}

void Row::error(std::string_view cause) const { problems_.error(problem(cause)); }
void Row::warn(std::string_view cause) const { problems_.warn(problem(cause)); }

Problem Row::problem(std::string_view cause) const {
  return {file_, fmt::format("line {}", line_), "",
          fmt::format("{}, in the row {}", cause, quote(text_))};
}

std::optional<std::int64_t> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  if (const auto point = text.find('.'); point != std::string_view::npos) {
    // `12.0` and `12.00` are twelve, but `12.000` may be twelve thousand.
    if (text.substr(point) != ".0" && text.substr(point) != ".00") return std::nullopt;
    text = text.substr(0, point);
  }
  return parse_integer<std::int64_t>(text);
}

void read_rows(const Files& files, const std::string& file,
               const std::vector<std::string_view>& columns, Problems& problems,
               const std::function<void(const Row&)>& read) {
  const auto found = files.find(file);
  if (found == files.end()) return;
  const std::string_view text = without_bom(found->second);
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  for (std::size_t number = 0; const std::string_view line : split(text, line_end)) {
    ++number;
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    const Row row(file, number, trim(line), problems);
    if (columns.empty() || row.size() == columns.size()) {
      read(row);
    } else {
      row.error(fmt::format("expected {} ({}), found {}", counted(std::ssize(columns), "cell"),
                            join(columns, " | "), row.size()));
    }
  }
}

}  // namespace cairn::mine
