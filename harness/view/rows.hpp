// The actions and events of a run as the page lists them, one in each row.
#pragma once

#include "harness/run/loaded_game.hpp"

namespace cairn {

// `missing` is loot that the log has and the replay lacks, and `extra` the other way round.
enum class RowKind { action, rejected, event, loot, missing, extra, fault };
constexpr auto names_of(RowKind /*tag*/) {
  return std::to_array<std::string_view>(
      {"action", "rejected", "event", "loot", "missing", "extra", "fault"});
}

struct ItemMention {
  std::string key;  // Of its story.
  std::string text;
  CAIRN_FIELDS(key, text)
};

struct PageRow {
  Tick tick = 0;
  RowKind kind = RowKind::action;
  std::string text;
  std::vector<ItemMention> items{};
  std::string reason{};  // For a rejection.
  std::string whole{};   // The values that `text` has cut short.
  CAIRN_FIELDS(tick, kind, text, items, reason, whole)
};

using PageRows = std::vector<PageRow>;

PageRows action_rows(Tick tick, std::span<const Action> actions,
                     std::span<const std::uint32_t> rejected, const GameInfo& info);
PageRow event_row(Tick tick, const Event& event, const LoadedGame& game);
// Its actions, and then what followed.
PageRows step_rows(const Step& step, const LoadedGame& game);
// What is held at the start comes among the first tick's events, but does not follow its actions.
void put_opening_first(PageRows& rows);

}  // namespace cairn
