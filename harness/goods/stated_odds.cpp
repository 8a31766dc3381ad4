#include "harness/goods/stated_odds.hpp"
#include <cmath>
#include <functional>
#include <set>
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

// The logarithm of how much better all chances together, weighted by Jeffreys's prior, explain the
// draws than this one does. If this is the true chance, the ratio is a martingale, so by Ville's
// inequality it ever reaches 1/a with a chance of at most a.
double evidence_against(double chance, std::int64_t draws, std::int64_t hits) {
  const auto yes = static_cast<double>(hits);
  const auto no = static_cast<double>(draws - hits);
  const double mixture = std::lgamma(yes + 0.5) + std::lgamma(no + 0.5) -
                         std::lgamma(yes + no + 1) - 2 * std::lgamma(0.5);
  return mixture - (yes > 0 ? yes * std::log(chance) : 0) - (no > 0 ? no * std::log1p(-chance) : 0);
}

// The rate is shared among the stated chances.
double enough_evidence(const StatedOdds& odds, double false_alarm_rate) {
  std::size_t stated = 0;
  for (const auto& table : odds) stated += table.second.size();
  return std::log(static_cast<double>(std::max<std::size_t>(stated, 1)) / false_alarm_rate);
}

double end_of_interval(const SeenRate& rate, double outside, double enough) {
  double inside = static_cast<double>(rate.hits) / static_cast<double>(rate.draws);
  for (int halvings = 0; halvings < 50; ++halvings) {
    const double middle = (inside + outside) / 2;
    (evidence_against(middle, rate.draws, rate.hits) < enough ? inside : outside) = middle;
  }
  return outside;
}

// Whether so many draws would show it if the rarer outcome never came.
bool can_judge(double chance, std::int64_t draws, double enough) {
  const bool is_certain = chance == 0 || chance == 1;
  return is_certain || evidence_against(chance, draws, chance <= 0.5 ? 0 : draws) >= enough;
}

std::int64_t hits_of(const TableCount& count, const std::string& kind) {
  return count.kinds.contains(kind) ? count.kinds.at(kind) : 0;
}

std::int64_t least_draws(const std::function<bool(std::int64_t)>& suffice) {
  std::int64_t draws = 1;
  while (!suffice(draws) && draws < INT64_MAX / 16) draws += 1 + draws / 16;
  return draws;
}

bool meets(const Goods& goods, std::string_view condition) {
  const std::size_t sign = condition.find_first_of("<=>");
  if (sign == std::string_view::npos) return goods.kind == trim(condition);
  const std::size_t end = std::min(condition.find_first_not_of("<=>", sign), condition.size());
  Value all = goods.labels;
  all.set_all(Object{{"kind", goods.kind}, {"count", goods.count}, {"rolls", goods.rolls}});
  const Value* value = &all;
  for (const std::string_view key : split(trim(condition.substr(0, sign)), '.'))
    value = &(*value)[key];
  const std::string_view wanted = trim(condition.substr(end));
  Problems no_number;
  const auto bound = parse_json(wanted, "", no_number).value_or(Value()).real();
  const char order = !bound || !value->real()  ? (to_text(*value) == wanted ? '=' : '?')
                     : *value->real() < *bound ? '<'
                     : *value->real() > *bound ? '>'
                                               : '=';
  return condition.substr(sign, end - sign).find(order) != std::string_view::npos;
}

}  // namespace

bool has_conditions(std::string_view outcome) {
  return outcome.find_first_of("<=>") != std::string_view::npos;
}

void count_draws(TableCounts& counts, std::span<const LedgerEntry> ledger, const StatedOdds& odds) {
  for (const LedgerEntry& entry : ledger) {
    if (entry.table.empty()) continue;
    const auto stated = odds.find(entry.table);
    std::set<std::string> outcomes;
    for (const Goods& goods : entry.made) {
      if (!(goods.count.real() > 0)) continue;
      outcomes.insert(goods.kind);
      if (stated == odds.end()) continue;
      for (const auto& [outcome, chance] : stated->second) {
        if (has_conditions(outcome) &&
            std::ranges::all_of(split(outcome, ','),
                                [&](std::string_view each) { return meets(goods, each); }))
          outcomes.insert(outcome);
      }
    }
    TableCount& count = counts[entry.table];
    ++count.draws;
    for (const std::string& outcome : outcomes) ++count.kinds[outcome];
  }
}

void count_drop(TableCounts& counts, const Event& table_drop) {
  TableCount& count = counts[table_drop.fields["table"].text()];
  ++count.draws;
  std::set<std::string> kinds;
  for (const Value& kind : table_drop.fields["kinds"].list()) kinds.insert(kind.text());
  for (const std::string& kind : kinds) ++count.kinds[kind];
}

void add_counts(TableCounts& counts, const TableCounts& more) {
  for (const auto& [table, count] : more) {
    counts[table].draws += count.draws;
    for (const auto& [kind, hits] : count.kinds) counts[table].kinds[kind] += hits;
  }
}

std::vector<SeenRate> seen_rates(const TableCounts& counts, const StatedOdds& odds,
                                 double false_alarm_rate) {
  const double enough = enough_evidence(odds, false_alarm_rate);
  std::vector<SeenRate> rates;
  for (const auto& [table, count] : counts) {
    std::map<std::string, std::optional<double>> kinds;
    if (odds.contains(table)) kinds.insert(odds.at(table).begin(), odds.at(table).end());
    for (const auto& fell : count.kinds) kinds[fell.first];
    for (const auto& [kind, stated] : kinds) {
      SeenRate& rate =
          rates.emplace_back(SeenRate{table, kind, stated, count.draws, hits_of(count, kind)});
      rate.interval = {end_of_interval(rate, 0, enough), end_of_interval(rate, 1, enough)};
      rate.fits = !stated || evidence_against(*stated, rate.draws, rate.hits) < enough;
    }
  }
  std::ranges::stable_sort(rates, std::greater(), [](const SeenRate& rate) {
    return rate.fits ? 0 : evidence_against(*rate.stated, rate.draws, rate.hits);
  });
  return rates;
}

bool fit_stated_odds(const TableCounts& counts, const StatedOdds& odds, double false_alarm_rate) {
  const double enough = enough_evidence(odds, false_alarm_rate);
  for (const auto& [table, count] : counts) {
    if (!odds.contains(table)) continue;
    for (const auto& [kind, chance] : odds.at(table)) {
      if (evidence_against(chance, count.draws, hits_of(count, kind)) >= enough) return false;
    }
  }
  return true;
}

std::int64_t draws_to_judge(const StatedOdds& odds, const std::string& table) {
  const double enough = enough_evidence(odds, odds_false_alarm_rate);
  return least_draws([&](std::int64_t draws) {
    return std::ranges::all_of(
        odds.at(table), [&](const auto& each) { return can_judge(each.second, draws, enough); });
  });
}

// A rate that has just raised an alarm is likely to be further off than the true one.
std::int64_t draws_to_confirm(const SeenRate& misfit, const StatedOdds& odds) {
  constexpr std::int64_t margin = 8;
  const double seen = static_cast<double>(misfit.hits) / static_cast<double>(misfit.draws);
  const double enough = enough_evidence(odds, odds_false_alarm_rate);
  const std::int64_t to_alarm = least_draws([&](std::int64_t draws) {
    return draws >= misfit.draws ||
           evidence_against(misfit.stated.value_or(seen), draws,
                            std::llround(seen * static_cast<double>(draws))) >= enough;
  });
  return margin * to_alarm;
}

std::optional<Skip> untested_odds(const TableCounts& counts, const StatedOdds& odds) {
  if (odds.empty())
    return Skip{"stated_odds", "the game states no odds",
                R"(declare "odds", and name the "table" of each drop)"};
  for (const auto& table : odds) {
    if (!counts.contains(table.first))
      return Skip{"stated_odds",
                  fmt::format("no run with a seed of its own drew from {}", quote(table.first)),
                  R"(play more runs, or correct the "table" of its entries)"};
  }
  const double enough = enough_evidence(odds, odds_false_alarm_rate);
  for (const auto& [table, chances] : odds) {
    for (const auto& [kind, chance] : chances) {
      const std::int64_t draws = counts.at(table).draws;
      if (!can_judge(chance, draws, enough))
        return Skip{
            "stated_odds",
            fmt::format("{} from {} cannot judge its chance of {}", counted(draws, "draw"),
                        quote(table), quote(kind)),
            fmt::format("play more runs: it takes some {} draws", draws_to_judge(odds, table))};
    }
  }
  return std::nullopt;
}

std::int64_t draws_in(const TableCounts& counts) {
  std::int64_t draws = 0;
  for (const auto& [table, count] : counts) draws += count.draws;
  return draws;
}

std::string to_text(const SeenRate& rate) {
  const auto percent = [](double chance) {
    return fmt::format("{:.3g}%", chance < 1e-12 ? 0 : 100 * chance);
  };
  return fmt::format("{} gives {} in {} of {} ({} to {}){}", rate.table, rate.kind,
                     percent(static_cast<double>(rate.hits) / static_cast<double>(rate.draws)),
                     counted(rate.draws, "draw"), percent(rate.interval.at(0)),
                     percent(rate.interval.at(1)),
                     rate.stated ? ", and is stated to in " + percent(*rate.stated) : "");
}

}  // namespace cairn
