#include "harness/parity/known_fields.hpp"

#include <algorithm>

#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

bool KnownFields::knows(const std::string& path) const {
  return fields_.empty() || contains(fields_, path);
}

void KnownFields::cut_down(Value& item, const std::string& prefix) {
  if (auto* list = item.get<List>()) {
    for (Value& element : *list) cut_down(element, prefix);
  }
  auto* const object = item.get<Object>();
  if (object == nullptr) return;
  Object kept;
  for (Member& member : *object) {
    const std::string path = prefix + member.key;
    met_.insert(path);
    const auto is_within = [&](const std::string& field) { return field.starts_with(path + '.'); };
    if (!knows(path) && std::ranges::none_of(fields_, is_within)) continue;
    if (!knows(path)) cut_down(member.value, path + '.');
    kept.push_back(std::move(member));
  }
  *object = std::move(kept);
}

std::vector<std::string> KnownFields::compared() const {
  std::vector<std::string> paths;
  std::ranges::copy_if(met_, std::back_inserter(paths),
                       [&](const std::string& path) { return knows(path); });
  return paths;
}

void KnownFields::refuse_unknown(const std::string& origin) const {
  for (const std::string& field : fields_) {
    const std::string parent = field.substr(0, field.rfind('.'));
    const bool was_always_empty =
        met_.contains(parent) && std::ranges::none_of(met_, [&](const std::string& path) {
          return path.starts_with(parent + '.');
        });
    if (!met_.empty() && !met_.contains(field) && !was_always_empty)
      fail(R"({}: "fields": no item has this: {})", origin,
           unknown_name("field", field, {met_.begin(), met_.end()}));
  }
}

}  // namespace cairn
