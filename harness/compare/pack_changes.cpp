#include "harness/compare/pack_changes.hpp"

#include <fmt/format.h>

#include <set>

#include "sim/core/difference.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_changes = 200;

// Lists of definitions become objects by id, so that one insertion is one change.
Value by_id(const Value& value) {
  Object keyed;
  for (const Member& member : value.members()) keyed.push_back({member.key, by_id(member.value)});
  for (const Value& element : value.list()) {
    if (element["id"].text().empty()) return value;
    keyed.push_back({element["id"].text(), element});
  }
  return keyed.empty() ? value : Value(std::move(keyed));
}

std::vector<std::string> json_changes(const Value& before, const Value& after) {
  std::vector<std::string> changes;
  for (const Difference& difference :
       differences(by_id(before), by_id(after), {.most = most_changes})) {
    const bool both = difference.left && difference.right;
    changes.push_back(
        both ? to_text(difference)
             : fmt::format("{} was {}", difference.path, difference.left ? "removed" : "added"));
  }
  if (changes.empty() && before != after) changes.emplace_back("the order of its definitions");
  return changes;
}

std::vector<std::string> rows_of(std::string_view text) {
  std::vector<std::string> rows;
  for (const std::string_view line : split(without_bom(text), '\n')) {
    if (trim(line).empty() || trim(line).starts_with('#')) continue;
    std::vector<std::string_view> cells = split(line, '|');
    for (std::string_view& cell : cells) cell = trim(cell);
    rows.push_back(join(cells, "|"));
  }
  return rows;
}

std::vector<std::string> row_changes(const std::vector<std::string>& before,
                                     const std::vector<std::string>& after) {
  std::vector<std::string> changes;
  const auto note_missing = [&](const auto& rows, const std::set<std::string>& others,
                                std::string_view what) {
    for (const std::string& row : rows) {
      if (!others.contains(row)) changes.push_back(fmt::format("{} {}", what, row));
    }
  };
  note_missing(before, {after.begin(), after.end()}, "removed");
  note_missing(after, {before.begin(), before.end()}, "added");
  if (changes.empty() && before != after) changes.emplace_back("the order of its rows");
  return changes;
}

std::vector<std::string> file_changes(const std::string& before, const std::string& after) {
  Problems ignored;
  const auto json_before = parse_json(before, "", ignored);
  const auto json_after = parse_json(after, "", ignored);
  return json_before && json_after ? json_changes(*json_before, *json_after)
                                   : row_changes(rows_of(before), rows_of(after));
}

}  // namespace

std::vector<std::string> pack_changes(const Files& before, const Files& after) {
  std::vector<std::string> changes;
  for (const auto& [name, text] : before) {
    if (!after.contains(name)) changes.push_back(name + " was removed");
    if (!after.contains(name) || after.at(name) == text) continue;
    for (const std::string& change : file_changes(text, after.at(name)))
      changes.push_back(fmt::format("{}: {}", name, change));
  }
  for (const auto& file : after) {
    if (!before.contains(file.first)) changes.push_back(file.first + " was added");
  }
  return changes;
}

}  // namespace cairn
