#include "harness/replay/stories.hpp"
#include "harness/kit/items.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn {

namespace {

// ", from boss 3", by the entry that made or spent it.
std::string as_entered(const Value& item, std::vector<Goods> LedgerEntry::*side,
                       const Events& events) {
  for (const LedgerEntry& entry : events.ledger()) {
    const auto is_it = [&](const Goods& goods) {
      return goods.kind == item["kind"].text() && (goods.id.is_null() || goods.id == item["id"]);
    };
    if (std::ranges::none_of(entry.*side, is_it)) continue;
    if (side == &LedgerEntry::spent) return ", spent";
    if (entry.source.empty()) return entry.spent.empty() ? ", as a gift" : ", in an exchange";
    return fmt::format(", from {}{}", entry.source,
                       entry.table.empty() ? "" : " (table " + entry.table + ")");
  }
  return "";
}

}  // namespace

std::vector<std::string> id_fields_of(const GameInfo& info) {
  std::vector<std::string> fields = info.opaque;
  for (const Verb& verb : info.verbs) {
    for (const Argument& argument : verb.args) {
      if (argument.kind == ArgumentKind::id) fields.push_back(argument.field);
    }
  }
  return fields;
}

bool has_id_in(const Event& event, const std::vector<std::string>& id_fields, std::string_view id) {
  bool found = false;
  each_member(event.fields, [&](const Member& member) {
    found = found || (contains(id_fields, member.key) && id_key(member.value) == id);
  });
  return found;
}

Stories::Stories(const LoadedGame& game, std::string only)
    : format_(format_of(game.kit())),
      id_fields_(id_fields_of(game.info())),
      only_(std::move(only)) {}

void Stories::hear(Tick tick, const Events& events) {
  for (const Event& event : events.list()) {
    if (event.kind == "draws" && just_told_ != nullptr)
      just_told_->chapters.back().draws =
          describe(from_value<Draws>(event.fields["draws"], "draws", Absent::keeps_default));
    just_told_ = nullptr;
    if (!only_.empty() && stories_.empty()) look_for_declared_id(tick, event);
    const bool has_item = event.fields["item"].get<Object>() != nullptr;
    if (!has_item && event.fields["items"].list().empty()) continue;
    const Telling telling = telling_of(event, events);
    if (has_item) tell(tick, event, telling.text, event.fields["item"]);
    for (const Value& item : event.fields["items"].list()) tell(tick, event, telling.text, item);
    for (const auto& [key, text] : telling.others) {
      if (stories_.contains(key)) stories_.at(key).chapters.push_back({tick, event.kind, text});
    }
  }
}

Telling Stories::telling_of(const Event& event, const Events& events) const {
  const std::string& holder = event.fields["holder"].text();
  const Value& item = event.fields["item"];
  if (event.kind == goods_event::opening) return {fmt::format("held by {} at the start", holder)};
  if (event.kind == goods_event::gained)
    return {"came to " + holder + as_entered(item, &LedgerEntry::made, events)};
  if (event.kind == goods_event::lost)
    return {"left " + holder + as_entered(item, &LedgerEntry::spent, events)};
  const std::optional<Telling> known = format_.tell ? format_.tell(event) : std::nullopt;
  return known ? *known : Telling{describe(event)};
}

void Stories::tell(Tick tick, const Event& event, const std::string& text, const Value& item) {
  const std::string key = item_key(item);
  if (!only_.empty() && key != only_ && item_kind(item).text() != only_) return;
  just_told_ = &stories_.try_emplace(key, Story{item, {}}).first->second;
  const Value& count = item_count(item);
  just_told_->chapters.push_back(
      {tick, event.kind, (count.real() > 1 ? fmt::format("×{} ", to_text(count)) : "") + text});
}

void Stories::look_for_declared_id(Tick tick, const Event& event) {
  if (!has_id_in(event, id_fields_, only_)) return;
  const Value& item =
      event.fields["item"].get<Object>() != nullptr ? event.fields["item"] : event.fields;
  by_declared_id_.try_emplace(only_, Story{item, {}})
      .first->second.chapters.push_back({tick, event.kind, describe(event)});
}

}  // namespace cairn
