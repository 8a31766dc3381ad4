#include "harness/run/origins.hpp"

#include "recorder/stock.hpp"
#include "sim/core/find.hpp"
#include "sim/core/hash.hpp"

namespace cairn {

namespace {

std::int64_t number_for(std::string_view text) {
  return static_cast<std::int64_t>(hash_bytes(text) | 1U);
}

}  // namespace

Origins::Origins(const GameInfo& info) {
  for (const Verb& verb : info.verbs) {
    for (const Argument& argument : verb.args) {
      if (argument.kind == ArgumentKind::id &&
          find_by(fields_, &Field::name, argument.field) == nullptr)
        fields_.push_back({argument.field});
    }
  }
}

void Origins::hear(const Events& events) {
  for (const Event& event : events.list()) {
    if (!event.loot || event.kind == goods_event::lost) continue;
    for (Field& field : fields_) {
      learn(field, event.fields, event);
      for (const Member& member : event.fields.members()) {
        learn(field, member.value, event);
        for (const Value& element : member.value.list()) learn(field, element, event);
      }
    }
  }
}

std::int64_t Origins::number_of(const Action& action, std::size_t place) {
  return action.text(place).empty() ? action.numbers.at(place) : number_for(action.text(place));
}

void Origins::set_id(Action& action, std::size_t place, std::int64_t number) const {
  const auto text = texts_.find(number);
  action.numbers.at(place) = text != texts_.end() ? 0 : number;
  if (text != texts_.end() || !action.texts.empty())
    action.set_text(place, text != texts_.end() ? text->second : "");
}

// The description is the event's kind and its plain fields, ids apart, and a count of its like.
void Origins::learn(Field& field, const Value& holder, const Event& event) {
  if (holder.members().empty()) return;
  const Value& given = holder[field.name];
  const std::int64_t id = given.text().empty() ? given.integer() : number_for(given.text());
  if (id == 0 || field.origins.contains(id)) return;
  if (!given.text().empty()) texts_[id] = given.text();
  Hasher description;
  description.add(field.name);
  description.add(event.kind);
  if (event.kind == goods_event::gained) description.add(holder["kind"].text());
  for (const Member& member : event.fields.members()) {
    if (find_by(fields_, &Field::name, member.key) != nullptr) continue;
    description.add(member.value.integer());
    description.add(member.value.text());
  }
  const Origin origin = (description.digest() << 16U) + counts_[description.digest()]++;
  ids_.emplace(origin, id);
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
