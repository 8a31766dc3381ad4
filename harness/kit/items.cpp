#include "harness/kit/items.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

std::string describe_item(const Value& item) {
  const Value& name = item["name"].is_null() ? item_kind(item) : item["name"];
  std::string text = abridge(to_text(name.is_null() ? item : name), 200);
  if (!item_id(item).is_null()) text = fmt::format("#{} {}", to_text(item_id(item)), text);
  if (item_count(item).real() > 1) text += " ×" + to_text(item_count(item));
  if (!item["rarity"].is_null())
    text += item["item_level"].is_null() ? fmt::format(" ({})", to_text(item["rarity"]))
                                         : fmt::format(" ({}, level {})", item["rarity"].text(),
                                                       item["item_level"].integer());
  return text;
}

std::string describe_rolls(const Value& item) {
  std::vector<std::string> parts;
  for (const Member& stat : item["base"].members())
    parts.push_back(fmt::format("{} {}", stat.key, to_text(stat.value)));
  for (const Value& affix : item["affixes"].list()) {
    const std::int64_t tier = affix["tier"].integer();
    parts.push_back(fmt::format("{}: {} {:+}{}", affix["affix_id"].text(), affix["stat"].text(),
                                affix["value"].integer(),
                                tier > 0 ? fmt::format(" (tier {})", tier) : ""));
  }
  if (!item["rolls"].is_null()) parts.push_back(abridge(to_text(item["rolls"]), 200));
  return join(parts, "; ");
}

const Value& item_id(const Value& item) {
  return item[item["instance_id"].is_null() ? "id" : "instance_id"];
}
const Value& item_kind(const Value& item) {
  return item[item["def_id"].is_null() ? "kind" : "def_id"];
}
const Value& item_count(const Value& item) {
  return item[item["quantity"].is_null() ? "count" : "quantity"];
}

std::string item_key(const Value& item) {
  return to_text(item_id(item).is_null() ? item_kind(item) : item_id(item));
}

}  // namespace cairn
