#include "harness/fuzz/origins.hpp"

#include "sim/core/find.hpp"
#include "sim/core/hash.hpp"

namespace cairn {

Origins::Origins(const GameInfo& info) {
  for (const Verb& verb : info.verbs) {
    for (const Argument& argument : verb.args) {
      if (argument.kind == ArgumentKind::id &&
          find_by(fields_, &Field::name, argument.field) == nullptr)
        fields_.push_back({argument.field});
    }
  }
}

void Origins::hear(const Event& loot_event) {
  for (Field& field : fields_) {
    learn(field, loot_event.fields, loot_event);
    for (const Member& member : loot_event.fields.members()) {
      learn(field, member.value, loot_event);
      for (const Value& element : member.value.list()) learn(field, element, loot_event);
    }
  }
}

// The description is the event's kind and its plain fields, ids apart, and a count of its like.
void Origins::learn(Field& field, const Value& holder, const Event& event) {
  if (holder.members().empty()) return;
  const std::int64_t id = holder[field.name].integer();
  if (id == 0 || field.origins.contains(id)) return;
  Hasher description;
  description.add(field.name);
  description.add(event.kind);
  for (const Member& member : event.fields.members()) {
    if (find_by(fields_, &Field::name, member.key) != nullptr) continue;
    description.add(member.value.integer());
    description.add(member.value.text());
  }
  Origin origin = description.digest();
  while (!ids_.emplace(origin, id).second) ++origin;
  field.origins[id] = origin;
  field.ids.push_back(id);
}

Origin Origins::origin_of(const std::string& field, std::int64_t id) const {
  const Field* known = find_by(fields_, &Field::name, field);
  return known != nullptr && known->origins.contains(id) ? known->origins.at(id) : 0;
}

std::optional<std::int64_t> Origins::id_from(Origin origin) const {
  const auto found = ids_.find(origin);
  return found != ids_.end() ? std::optional(found->second) : std::nullopt;
}

std::span<const std::int64_t> Origins::ids_in(const std::string& field) const {
  const Field* known = find_by(fields_, &Field::name, field);
  return known != nullptr ? known->ids : std::span<const std::int64_t>();
}

}  // namespace cairn
