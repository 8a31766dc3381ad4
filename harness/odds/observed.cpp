#include "harness/odds/observed.hpp"

#include "harness/extras.hpp"
#include "harness/odds/odds.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

bool same_drop(const Event& a, const Event& b) {
  return b.kind == "drop" && !a.fields["source_id"].is_null() &&
         a.fields["source_id"] == b.fields["source_id"] && a.fields["source"] == b.fields["source"];
}

int at_least_one(const Value& number) {
  return static_cast<int>(std::clamp<std::int64_t>(number.integer(), 1, limits::pack_number));
}

// An outside game's pack may have the format of a built-in game's.
const Kit& kit_that_reads(const Kits& kits, const Header& header) {
  if (const Kit* own = find_by(kits, &Kit::name, header.info.game);
      own != nullptr && extras_of(*own).tables)
    return *own;
  for (const Kit& kit : kits) {
    const auto present = [&](const std::string& name) { return header.pack.contains(name); };
    if (extras_of(kit).tables && std::any_of(kit.pack_files.begin(), kit.pack_files.end(), present))
      return kit;
  }
  fail("it holds no pack in a format that cairn knows");
}

}  // namespace

void ObservedDrops::read(LogReader& log) try {
  use_pack(log.header());
  Uniques gone;
  while (const TickRecord* tick = log.next()) {
    for (auto first = tick->loot.begin(); first != tick->loot.end();) {
      const auto end = std::find_if_not(first + 1, tick->loot.end(),
                                        [&](const Event& next) { return same_drop(*first, next); });
      if (first->kind == "drop" && first->fields["from"].text() != "starter_kit")
        count_drop({first, end}, log.header().setup, gone);
      first = end;
    }
  }
} catch (const Error& error) {
  fail("{}: {}", log.name(), error.what());
}

void ObservedDrops::use_pack(const Header& header) {
  if (tables_ && header.pack == pack_) return;
  tables_ = load_tables(kit_that_reads(kits_, header), header.pack, "its pack");
  pack_ = header.pack;
  models_.clear();
  expectations_.clear();
}

void ObservedDrops::count_drop(std::span<const Event> events, const Value& setup, Uniques& gone) {
  const Value& first = events.front().fields;
  const std::string& table = first["from"].text();
  const std::string source =
      first["source"].is_null() ? table : fmt::format("{} ({})", to_text(first["source"]), table);
  const int boost =
      tables_->boost_of(first["source"].text()).value_or(at_least_one(first["boost"]));
  const auto& [model, odds] =
      expectation(table, {at_least_one(first["item"]["item_level"]), boost, setup}, gone);

  std::set<std::size_t> seen;
  for (const Event& event : events) {
    const Value& item = event.fields["item"];
    const std::size_t place = model->items.require("item", item["def_id"].text());
    seen.insert(place);
    if (model->items[place].unique) gone.insert(place);
    for (std::size_t rarity = 0; rarity < model->rarities.size(); ++rarity) {
      const double share = rarity_share(model->items[place], rarity);
      const bool hit = item["rarity"].text() == model->rarities[rarity];
      if (share > 0 && share < 1)
        trials_[fmt::format("{}: gear that is {}", source, model->rarities[rarity])].add(
            1, hit ? 1 : 0, share);
    }
  }
  if (!odds) return static_cast<void>(++too_large_);
  ++drops_[source];
  for (const auto& [item, each] : odds->items) {
    trials_[fmt::format("{}: drops with {}", source, model->items[item].id)].add(
        1, std::int64_t{seen.erase(item) > 0}, each.chance.value / odds->anything.value);
  }
  for (const std::size_t item : seen)
    trials_[fmt::format("{}: drops with {} where it cannot drop", source, model->items[item].id)]
        .add(1, 1, 0);
}

const ObservedDrops::Expectation& ObservedDrops::expectation(const std::string& table,
                                                             const Conditions& conditions,
                                                             const Uniques& gone) {
  auto& model = models_[fmt::format("{} {} {}", conditions.level, conditions.boost,
                                    to_json(conditions.setup))];
  if (!model) model = std::make_shared<const Model>(tables_->model(conditions));
  const std::size_t place = model->tables.require("table", table);
  const auto [known, fresh] = expectations_.try_emplace({model.get(), table, gone});
  if (fresh) known->second = {model, exact_odds(*model, place, gone)};
  return known->second;
}

Fit ObservedDrops::fit() const {
  std::vector<CountTest> tests;
  for (const auto& [what, trials] : trials_) tests.push_back(trials.test(what));
  return judge(tests);
}

}  // namespace cairn
