#include "harness/compare/state_shape.hpp"

#include <algorithm>
#include <set>

#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

bool is_an_id(std::string_view key) { return key.find_first_of("0123456789") != key.npos; }

void add_fields(const Value& value, const std::string& path, std::set<std::string>& fields) {
  for (const Value& element : value.list()) add_fields(element, path, fields);
  for (const Member& member : value.members()) {
    const std::string inner = field_of(path + '.' + member.key);
    fields.insert(inner);
    add_fields(member.value, inner, fields);
  }
}

std::set<std::string> fields_in(const Value& value) {
  std::set<std::string> fields;
  add_fields(value, "", fields);
  return fields;
}

auto type_of(const Value& value) {
  return std::tuple(value.get<Object>() != nullptr, value.get<List>() != nullptr,
                    value.get<std::string>() != nullptr);
}

}  // namespace

std::string field_of(std::string_view path) {
  std::vector<std::string> names;
  for (const std::string_view step : split(path, '.')) {
    const std::string_view key = step.substr(0, step.find('['));
    if (!key.empty() && !is_an_id(key)) names.emplace_back(key);
  }
  return join(names, ".");
}

std::optional<std::string> changed_shape(const Value& left, const Value& right,
                                         std::span<const std::string> ignored_fields) {
  const std::set<std::string> left_fields = fields_in(left);
  const std::set<std::string> right_fields = fields_in(right);
  const auto is_of_shape = [&](const Difference& each) {
    if (each.left && each.right)
      return !each.left->is_null() && !each.right->is_null() &&
             type_of(*each.left) != type_of(*each.right);
    const std::string field = field_of(each.path);
    return !field.empty() && !(each.left ? right_fields : left_fields).contains(field);
  };
  const std::vector<Difference> found = differences(left, right, {ignored_fields, SIZE_MAX});
  return !found.empty() && std::ranges::all_of(found, is_of_shape)
             ? std::optional(field_of(found.front().path))
             : std::nullopt;
}

bool have_one_layout(const Value& left, const Value& right) {
  return type_of(left) == type_of(right) &&
         std::ranges::is_permutation(names_in(left.members(), &Member::key),
                                     names_in(right.members(), &Member::key));
}

}  // namespace cairn
