#include "harness/replay/stories.hpp"

#include <fmt/core.h>

#include "harness/replay/describe.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

std::string who(const Value& fields) {
  return fields["player"].is_null() ? "the player" : "player " + to_text(fields["player"]);
}

std::string into_pile(const Value& fields) {
  return fields["pile"].is_null() ? "" : ", into pile " + to_text(fields["pile"]);
}

std::string making(const Value& fields) {
  if (fields["from"].text() == "starter_kit")
    return fmt::format("made for the starter kit of {}", who(fields));
  const std::string source =
      fields["source"].is_null()
          ? ""
          : fmt::format(" by {} {}", to_text(fields["source"]), to_text(fields["source_id"]));
  const std::string boost =
      fields["boost"].integer() > 1 ? fmt::format(" with boost {}", fields["boost"].integer()) : "";
  const std::string table =
      fields["from"].is_null() ? "" : " from table " + to_text(fields["from"]);
  return fmt::format("dropped{}{}{}{}", source, table, boost, into_pile(fields));
}

std::string stack_id(const Value& entry) {
  return to_text(entry.get<Object>() != nullptr ? entry["instance_id"] : entry);
}

std::string taking(const Value& fields) {
  std::string text = "taken by " + who(fields);
  if (!fields["pile"].is_null()) text += " from pile " + to_text(fields["pile"]);
  for (const Value& stack : fields["into"].list()) text += ", onto stack #" + stack_id(stack);
  return text;
}

std::string in_words(const Event& event) {
  const Value& fields = event.fields;
  if (event.kind == "drop") return making(fields);
  if (event.kind == "pickup") return taking(fields);
  if (event.kind == "bring") return "brought in by " + who(fields);
  if (event.kind == "equip") return "put on by " + who(fields);
  if (event.kind == "unequip") return "taken off by " + who(fields);
  if (event.kind == "use") return "used by " + who(fields);
  if (event.kind == "discard") return "discarded by " + who(fields) + into_pile(fields);
  if (event.kind == "death")
    return fmt::format("lost when {} died{}", who(fields), into_pile(fields));
  if (event.kind == "leave")
    return fmt::format("lost when {} left{}", who(fields), into_pile(fields));
  if (event.kind == "extract") return fmt::format("carried out to the stash of {}", who(fields));
  return event.kind == "end" ? "vanished at the end of the run" : describe(event);
}

}  // namespace

std::string story_key(const Value& item) {
  return to_text(item[item["instance_id"].is_null() ? "def_id" : "instance_id"]);
}

void Stories::hear(Tick tick, const Events& events) {
  for (const Event& event : events.list()) {
    if (event.kind == "draws" && just_dropped_ != nullptr) {
      just_dropped_->chapters.back().draws =
          describe(from_value<Draws>(event.fields["draws"], "draws", Absent::keeps_default));
    }
    just_dropped_ = nullptr;
    if (event.fields["item"].get<Object>() != nullptr) tell(tick, event, event.fields["item"]);
    for (const Value& item : event.fields["items"].list()) tell(tick, event, item);
    if (event.kind == "pickup") tell_stacks(tick, event);
  }
}

void Stories::tell(Tick tick, const Event& event, const Value& item) {
  const std::string key = story_key(item);
  if (!only_.empty() && key != only_ && item["def_id"].text() != only_) return;
  Story& story = stories_.try_emplace(key, Story{item, {}}).first->second;
  const std::int64_t quantity = item["quantity"].integer();
  story.chapters.push_back(
      {tick, event.kind, (quantity > 1 ? fmt::format("×{} ", quantity) : "") + in_words(event)});
  if (event.kind == "drop") just_dropped_ = &story;
}

void Stories::tell_stacks(Tick tick, const Event& pickup) {
  for (const Value& stack : pickup.fields["into"].list()) {
    const auto story = stories_.find(stack_id(stack));
    if (story == stories_.end()) continue;
    story->second.chapters.push_back(
        {tick, pickup.kind,
         fmt::format("topped up from #{} by {}", story_key(pickup.fields["item"]),
                     who(pickup.fields))});
  }
}

}  // namespace cairn
