#include "harness/odds/observed.hpp"

#include "harness/odds/chosen_tables.hpp"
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
const Kit* kit_that_reads(const Kits& kits, const Header& header) {
  if (const Kit* own = find_by(kits, &Kit::name, header.info.game); own != nullptr && own->tables)
    return own;
  for (const Kit& kit : kits) {
    const auto present = [&](const std::string& name) { return header.pack.contains(name); };
    if (kit.tables && std::any_of(kit.pack_files.begin(), kit.pack_files.end(), present))
      return &kit;
  }
  return nullptr;
}

}  // namespace

void ObservedDrops::read(LogReader& log) try {
  const GameInfo& info = log.header().info;
  seed_is_new_ = seeds_.emplace(info.game, log.header().seed).second;
  repeated_seeds_ += seed_is_new_ ? 0 : 1;
  const bool has_ledger = contains(info.loot_events, goods_event::table_drop);
  const bool has_tables = !has_ledger || (contains(info.loot_events, "drop") &&
                                          kit_that_reads(kits_, log.header()) != nullptr);
  if (has_tables) use_pack(log.header());
  StatedOdds of_kinds = info.odds;
  for (auto& [table, chances] : of_kinds) {
    if (std::erase_if(chances, [](const auto& each) { return has_conditions(each.first); }) > 0)
      has_left_out_conditions_ = true;
  }
  Uniques gone;
  while (const TickRecord* tick = log.next()) {
    for (const Event& event : tick->loot) {
      if (seed_is_new_ && event.kind == goods_event::table_drop)
        cairn::count_drop(ledger_tables_[{info.game, of_kinds}], event);
    }
    if (!has_tables) continue;
    for (auto first = tick->loot.begin(); first != tick->loot.end();) {
      const auto end = std::find_if_not(first + 1, tick->loot.end(),
                                        [&](const Event& next) { return same_drop(*first, next); });
      if (first->kind == "drop" && !tables_->is_gift(first->fields["from"].text()))
        count_drop({first, end}, log.header().setup, gone);
      first = end;
    }
  }
} catch (const Error& error) {
  fail("{}: {}", log.name(), error.what());
}

void ObservedDrops::use_pack(const Header& header) {
  if (tables_ && header.pack == pack_) return;
  const Kit* kit = kit_that_reads(kits_, header);
  if (kit == nullptr) fail("it holds no pack in a format that cairn knows, and no ledger");
  tables_ = load_tables(*kit, header.pack, "its pack");
  pack_ = header.pack;
  models_.clear();
  expectations_.clear();
}

void ObservedDrops::count_drop(std::span<const Event> events, const Value& setup, Uniques& gone) {
  const Value& first = events.front().fields;
  const std::string& table = first["from"].text();
  const std::string source =
      first["source"].is_null() ? table : fmt::format("{} ({})", to_text(first["source"]), table);
  const std::optional<int> own_boost = tables_->boost_of(first["source"].text());
  if (own_boost) record_held(checks_, "own_boost", 1);
  if (!own_boost && tables_->has_boosts())
    record_skip(checks_,
                {"own_boost",
                 "the pack does not give the boost of each source, so some drops were tested "
                 "against the boost that they claim",
                 "describe the sources in the pack, and name them in each drop's `source`"});
  const int boost = own_boost.value_or(at_least_one(first["boost"]));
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
      if (seed_is_new_ && share > 0 && share < 1)
        trials_[fmt::format("{}: gear that is {}", source, model->rarities[rarity])].add(
            1, hit ? 1 : 0, share);
    }
  }
  if (!odds) {
    ++too_large_;
    return record_skip(
        checks_,
        {"odds",
         "some drops are past the limit of exact computation, and are tested for rarity only",
         "use tables with fewer uniques or rolls"});
  }
  if (seed_is_new_) ++drops_[source];
  for (const auto& [item, each] : odds->items) {
    const bool fell = seen.erase(item) > 0;
    if (!seed_is_new_) continue;
    trials_[fmt::format("{}: drops with {}", source, model->items[item].id)].add(
        1, fell ? 1 : 0, each.chance.value / odds->anything.value);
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

OddsFit ObservedDrops::fit() const {
  std::vector<CountTest> tests;
  for (const auto& [what, trials] : trials_) tests.push_back(trials.test(what));
  OddsFit fit = judge(tests, trials_.empty() || ledger_tables_.empty() ? odds_false_alarm_rate
                                                                       : odds_false_alarm_rate / 2);
  fit.false_alarm_rate = odds_false_alarm_rate;
  for (const SeenRate& rate : rates()) {
    fit.comparisons += rate.stated ? 1 : 0;
    if (rate.fits) continue;
    fit.fits = false;
    fit.mismatches.push_back(
        test_count(fmt::format("stated_odds: {} gives {}", rate.table, rate.kind), rate.hits,
                   rate.draws, *rate.stated));
  }
  return fit;
}

std::vector<SeenRate> ObservedDrops::rates() const {
  std::vector<SeenRate> all;
  const double shares = static_cast<double>(ledger_tables_.size()) * (trials_.empty() ? 1 : 2);
  for (const auto& [game, counts] : ledger_tables_)
    std::ranges::move(seen_rates(counts, game.second, odds_false_alarm_rate / shares),
                      std::back_inserter(all));
  return all;
}

Checks ObservedDrops::checks() const {
  Checks checks = checks_;
  const std::int64_t judged = fit().judged;
  if (judged > 0) record_held(checks, "odds", judged);
  if (!trials_.empty() && judged == 0)
    record_idle(checks, {"odds", "there are too few drops to judge any chance", "give more logs"});
  for (const auto& [game, counts] : ledger_tables_) {
    const auto untested = untested_odds(counts, game.second);
    record_held(checks, "stated_odds", draws_in(counts));
    if (has_left_out_conditions_)
      record_skip(checks, {"stated_odds", "a log tells a draw's kinds, and not its rarity or rolls",
                           "test those with `fuzz`"});
    if (untested) record_skip(checks, *untested);
  }
  for (const CountTest& test : fit().mismatches)
    record_failure(checks, test.what.starts_with("stated_odds: ") ? "stated_odds" : "odds",
                   "the drops do not fit");
  return checks;
}

}  // namespace cairn
