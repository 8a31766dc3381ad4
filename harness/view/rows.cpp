#include "harness/view/rows.hpp"

#include "harness/kit/items.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_whole_bytes = 4'000;
constexpr const char* starts_with = " starts with";

std::string values_missing_from(std::string_view text, const Value& fields) {
  std::vector<std::string> parts;
  for (const Member& member : fields.members()) {
    const std::string value = to_text(member.value);
    if (value.size() > 20 && text.find(value) == std::string_view::npos)
      parts.push_back(member.key + '=' + abridge(value, most_whole_bytes));
  }
  return join(parts, " ");
}

// Moves them out of the fields.
std::vector<ItemMention> take_items(Object& fields) {
  std::vector<ItemMention> items;
  const auto is_item = [](const Value& value) { return value.get<Object>() != nullptr; };
  std::erase_if(fields, [&](const Member& member) {
    const bool is_one = member.key == "item" && is_item(member.value);
    const bool are_some = member.key == "items" && member.value.get<List>() != nullptr &&
                          std::ranges::all_of(member.value.list(), is_item);
    if (!is_one && !are_some) return false;
    for (const Value& item : is_one ? std::span(&member.value, 1) : member.value.list())
      items.push_back({item_key(item), describe_item(item)});
    return true;
  });
  return items;
}

std::string entry_in_words(const Value& entry) {
  std::vector<std::string> parts;
  for (const char* side : {"spent", "made"}) {
    std::vector<std::string> goods;
    for (const Value& each : entry[side].list()) goods.push_back(describe_item(each));
    if (!goods.empty()) parts.push_back(fmt::format("{} {}", side, join(goods, " + ")));
  }
  for (const char* key : {"source", "table", "for"}) {
    if (!entry[key].is_null()) parts.push_back(fmt::format("{} {}", key, to_text(entry[key])));
  }
  return "ledger: " + join(parts, ", ");
}

// For the events that cairn makes of holdings.
std::optional<std::string> goods_event_in_words(const Event& event) {
  const std::string& holder = event.fields["holder"].text();
  if (event.kind == goods_event::opening) return holder + starts_with;
  if (event.kind == goods_event::gained) return holder + " gains";
  if (event.kind == goods_event::lost) return holder + " loses";
  if (event.kind == goods_event::entry) return entry_in_words(event.fields);
  return std::nullopt;
}

}  // namespace

PageRows action_rows(Tick tick, std::span<const Action> actions,
                     std::span<const std::uint32_t> rejected, const GameInfo& info) {
  PageRows rows;
  for (const Action& action : actions) {
    PageRow row{tick,
                contains(rejected, rows.size())  ? RowKind::rejected
                : action.verb >= own_verbs(info) ? RowKind::fault
                                                 : RowKind::action,
                describe(action, info.verbs)};
    row.whole = values_missing_from(row.text, action_to_value(action, info.verbs));
    rows.push_back(std::move(row));
  }
  return rows;
}

PageRow event_row(Tick tick, const Event& event, const LoadedGame& game) {
  Object fields = event.fields.members();
  PageRow row{tick, event.loot ? RowKind::loot : RowKind::event, "", take_items(fields)};
  const auto& tell = format_of(game.kit()).tell;
  if (const auto words = goods_event_in_words(event)) {
    row.text = *words;
  } else if (const auto told =
                 tell && !event.loot && row.items.empty() ? tell(event) : std::nullopt;
             told && told->stands_alone) {
    row.text = event.kind + ": " + told->text;
  } else {
    const Event rest{event.kind, std::move(fields)};
    row.text = describe(rest);
    row.whole = values_missing_from(row.text, rest.fields);
  }
  return row;
}

void put_opening_first(PageRows& rows) {
  std::stable_partition(rows.begin(), rows.end(), [](const PageRow& row) {
    return row.kind == RowKind::loot && row.text.ends_with(starts_with);
  });
}

PageRows step_rows(const Step& step, const LoadedGame& game) {
  PageRows rows = action_rows(step.tick, step.actions, step.events.rejected(), game.info());
  for (const Event& event : step.events.list()) {
    if (event.kind == "reject" && !event.loot) {
      const auto place = static_cast<std::size_t>(event.fields["index"].integer());
      if (place < step.actions.size()) rows[place].reason = event.fields["reason"].text();
    } else if (event.loot || (event.kind != "draws" && event.kind != progress_event)) {
      rows.push_back(event_row(step.tick, event, game));
    }
  }
  return rows;
}

}  // namespace cairn
