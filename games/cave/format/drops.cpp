#include "games/cave/format/drops.hpp"

#include "games/cave/format/legal_item.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

bool is_starter_gear(const Value& drop) { return drop["from"].text() == "starter_kit"; }

}  // namespace

void DropChecker::check(const Step& step, Findings& findings) {
  for (const Event& event : step.events.list()) {
    if (event.kind != "drop") continue;
    check_item(event.fields, read_seen_item(event.fields["item"]), findings);
    if (!is_starter_gear(event.fields)) check_source(event.fields, findings);
  }
}

std::vector<Skip> DropChecker::skipped() const {
  std::vector<Skip> skips;
  if (met_unknown_source_)
    skips.push_back({"own_boost", "a drop's `source` is not in the pack's world.json",
                     "describe each source there"});
  if (met_drop_without_boost_)
    skips.push_back({"own_boost", "a drop has no `boost` field", "add it to the event"});
  if (met_source_without_id_)
    skips.push_back({"source_drops_once", "a drop has no `source_id`", "add it to the event"});
  return skips;
}

void DropChecker::check_item(const Value& drop, const SeenItem& seen, Findings& findings) {
  const auto illegal = [&](std::string_view flaw) {
    findings.broke("legal_item", fmt::format("{}: {}", label(seen.id, seen.item), flaw));
  };
  const auto place = world_.loot.items.place_of(seen.item.def_id);
  if (!place) return illegal("the pack has no such item");
  if (!seen.known_words) return illegal("its rarity or one of its stats is unknown");
  const loot::ItemDef& definition = world_.loot.items[*place];
  if (const std::string flaw = flaw_in(seen.item, definition, world_.loot); !flaw.empty())
    illegal(flaw);
  if (seen.item.affixes.size() == 4 && !definition.unique)
    findings.reached("item_with_four_affixes");

  if (!is_starter_gear(drop)) {
    if (seen.item.item_level < definition.min_level) illegal("its level is below its min_level");
    check_table(drop, seen, *place, findings);
  } else if (seen.item.rarity != loot::Rarity::common ||
             (!world_.starter_kit.empty() && !contains(world_.starter_kit, *place))) {
    illegal("it is no common piece of the starter kit");
  }
  if (!definition.unique) return;
  findings.reached("unique_dropped");
  if (!uniques_.insert(*place).second) {
    findings.broke("unique_once",
                   fmt::format("{} is the second copy in this run", label(seen.id, seen.item)));
  }
}

void DropChecker::check_table(const Value& drop, const SeenItem& seen, std::size_t definition,
                              Findings& findings) {
  const std::string& from = drop["from"].text();
  const auto table = world_.loot.tables.place_of(from);
  if (!table)
    return findings.broke("own_table", fmt::format("the pack has no table {}", quote(from)));
  const Yield& yield = yield_of(*table);
  const auto ranges = yield.find(definition);
  const auto allows = [&](Range range) { return range.holds(seen.item.quantity); };
  if (ranges == yield.end() || std::none_of(ranges->second.begin(), ranges->second.end(), allows)) {
    findings.broke("own_table", fmt::format("{} x{} cannot come from {}", label(seen.id, seen.item),
                                            seen.item.quantity, from));
  }
  if (std::any_of(uniques_.begin(), uniques_.end(),
                  [&](std::size_t unique) { return yield.contains(unique); })) {
    findings.reached("unique_kept_from_dropping_twice");
  }
}

void DropChecker::check_source(const Value& drop, Findings& findings) {
  const std::string& kind = drop["source"].text();
  met_source_without_id_ = met_source_without_id_ || drop["source_id"].is_null();
  if (const std::int64_t id = key_of(drop["source_id"]); id != 0) {
    const std::pair when(findings.tick, key_of(drop["pile"]));
    const auto first = sources_.emplace(std::pair(kind, id), when).first->second;
    if (first != when) {
      findings.broke("source_drops_once",
                     fmt::format("{} {} drops again; it first did at tick {}", kind,
                                 to_text(drop["source_id"]), first.first));
    }
  }
  const cave::SourceDef* source = world_.enemies.find(kind);
  if (source == nullptr) source = world_.chests.find(kind);
  met_unknown_source_ = met_unknown_source_ || source == nullptr;
  if (source == nullptr) return;
  met_drop_without_boost_ = met_drop_without_boost_ || drop["boost"].is_null();
  if (const std::string& own = world_.loot.tables[source->table].id; drop["from"].text() != own) {
    findings.broke("own_table",
                   fmt::format("{} drops from {}, not {}", kind, drop["from"].text(), own));
  }
  if (!drop["boost"].is_null() && drop["boost"].integer() != source->rarity_boost) {
    findings.broke("own_boost", fmt::format("{} drops with boost {}, not {}", kind,
                                            drop["boost"].integer(), source->rarity_boost));
  }
  if (source->rarity_boost > 1) findings.reached("boosted_drop");
}

const DropChecker::Yield& DropChecker::yield_of(std::size_t table) {
  const auto [known, fresh] = yields_.try_emplace(table);
  if (!fresh) return known->second;
  std::set<std::size_t> met{table};
  for (std::vector<std::size_t> open{table}; !open.empty();) {
    const loot::Table& next = world_.loot.tables[open.back()];
    open.pop_back();
    for (const loot::Entry& entry : next.entries) {
      if (entry.kind == loot::Entry::Kind::item) {
        known->second[entry.target].push_back(entry.quantity.value_or(Range{1, 1}));
      } else if (entry.kind == loot::Entry::Kind::table && met.insert(entry.target).second) {
        open.push_back(entry.target);
      }
    }
  }
  return known->second;
}

}  // namespace cairn
