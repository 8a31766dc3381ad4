#include "harness/view/divergence.hpp"

#include "sim/core/text.hpp"

namespace cairn {
namespace {

// Those that the comparison has told, and so has not let pass.
List differing_fields(const Value& recorded, const Value& replayed,
                      const std::vector<std::string>& told) {
  const auto shown = [](const std::optional<Value>& side) {
    return side ? abridge(to_json(*side), 400) : "absent";
  };
  List fields;
  for (const Difference& each : differences(recorded, replayed, {.most = 1'000})) {
    const auto tells_it = [&](const std::string& line) {
      return line.starts_with(each.path + ':');
    };
    if (std::ranges::any_of(told, tells_it))
      fields.emplace_back(Object{
          {"path", each.path}, {"recorded", shown(each.left)}, {"replayed", shown(each.right)}});
  }
  return fields;
}

// The place of the event that differs, or the end for a side that lacks it.
std::size_t place_of_change(const std::optional<Event>& event, std::span<const Event> own,
                            std::span<const Event> other) {
  std::size_t place = 0;
  while (place < own.size() &&
         (own[place] != event || (place < other.size() && other[place] == event)))
    ++place;
  return place;
}

void mark_change(PageRows& rows, std::size_t loot_before, const LootChange& change,
                 const LoadedGame& game) {
  auto place = std::ranges::find_if(
      rows, [&](const PageRow& row) { return row.kind == RowKind::loot && loot_before-- == 0; });
  if (place != rows.end()) place->kind = RowKind::extra;
  if (change.left)
    rows.insert(place, event_row(change.tick, *change.left, game))->kind = RowKind::missing;
}

}  // namespace

const TickRecord& Divergence::recorded_at(Tick tick) {
  while (const TickRecord* record = log_.next()) {
    if (record->tick == tick) return *record;
  }
  fail("{}: the log has changed while it was read", log_.name());
}

void Divergence::hear(const Step& step, PageRows& rows) {
  const Comparison& comparison = playback_.comparison();
  const auto& loot = comparison.loot_change();
  const auto& keyframe = comparison.keyframe_change();
  const bool loot_differs = loot && loot->tick == step.tick;
  const bool keyframe_differs = keyframe && keyframe->tick == step.tick && !loot;
  if (!loot_differs && !keyframe_differs && comparison.first_tick() != step.tick) return;

  const TickRecord& record = recorded_at(step.tick);
  std::vector<Event> replayed_loot;
  std::ranges::copy_if(step.events.list(), std::back_inserter(replayed_loot), &Event::loot);
  PageRows recorded = action_rows(step.tick, step.actions, record.rejected, game_.info());
  PageRows replayed(rows.begin(), rows.begin() + std::ssize(step.actions));
  for (const Event& event : record.loot) recorded.push_back(event_row(step.tick, event, game_));
  for (const Event& event : replayed_loot) replayed.push_back(event_row(step.tick, event, game_));

  Value first;
  List fields;
  if (loot_differs) {
    const std::size_t right = place_of_change(loot->right, replayed_loot, record.loot);
    first = List{step.actions.size() + place_of_change(loot->left, record.loot, replayed_loot),
                 step.actions.size() + right};
    mark_change(rows, right, *loot, game_);
    if (loot->left && loot->right)
      fields = differing_fields(loot->left->fields, loot->right->fields, loot->fields);
  } else if (keyframe_differs) {
    fields = differing_fields(parse_json(record.keyframe, "snapshot"), playback_.driver().save(),
                              keyframe->fields);
  }
  const auto rejections = comparison.rejection_changes();
  if (!rejections.empty() && rejections.front().tick == step.tick)
    first = List{rejections.front().place, rejections.front().place};
  sides_.emplace_back(Object{{"tick", step.tick},
                             {"recorded", to_value(recorded)},
                             {"replayed", to_value(replayed)},
                             {"first", first},
                             {"fields", fields}});
}

}  // namespace cairn
