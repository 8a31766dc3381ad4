#include "harness/replay/loot_change.hpp"

#include <fmt/core.h>

#include "sim/core/difference.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_fields = 12;

std::vector<std::string> field_changes(const Event& before, const Event& after,
                                       const GameInfo& known) {
  // An item's stats are values, not fields: one more of them is other loot.
  return to_text(
      differences(before.fields, after.fields, {true, known.ignored, most_fields, "base"}));
}

}  // namespace

std::optional<LootChange> find_loot_change(std::span<const Event> before,
                                           std::span<const Event> after, const GameInfo& known) {
  auto old = before.begin();
  for (const Event& event : after) {
    while (old != before.end() && !old->loot) ++old;
    if (!event.loot || !contains(known.loot_events, event.kind)) continue;
    if (old == before.end()) return LootChange{{}, event, {}};
    if (old->kind != event.kind) return LootChange{*old, event, {}};
    if (auto fields = field_changes(*old, event, known); !fields.empty())
      return LootChange{*old, event, std::move(fields)};
    ++old;
  }
  while (old != before.end() && !old->loot) ++old;
  return old != before.end() ? std::optional(LootChange{*old, {}, {}}) : std::nullopt;
}

std::string why_loot_goes_uncompared(const GameInfo& recorded, const GameInfo& today) {
  if (today.loot_events.empty()) return "the game declares no \"loot_events\"";
  for (const std::string& kind : today.loot_events) {
    if (!contains(recorded.loot_events, kind))
      return fmt::format("the log does not record {} events", quote(kind));
  }
  for (const std::string& field : recorded.ignored) {
    if (!contains(today.ignored, field))
      return fmt::format("the log leaves the field {} out of comparison", quote(field));
  }
  return "";
}

std::vector<std::string> state_differences(const Value& before, const Value& after,
                                           const GameInfo& info) {
  std::vector<std::string> ignored = info.ignored;
  ignored.insert(ignored.end(), info.opaque.begin(), info.opaque.end());
  if (!info.opaque.empty()) ignored.emplace_back("opaque_ids");
  return to_text(differences(before, after, {false, ignored, most_fields}));
}

}  // namespace cairn
