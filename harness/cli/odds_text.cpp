#include "harness/cli/odds_text.hpp"

#include <cmath>

#include "harness/cli/terminal.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {
namespace {

using Row = std::vector<std::string>;

std::string percent(double chance) { return fmt::format("{:.4g}%", 100 * chance); }

std::string one_in(double chance) {
  return chance <= 0     ? "never"
         : chance > 0.01 ? fmt::format("1 in {:.3g}", 1 / chance)
                         : fmt::format("1 in {:.0f}", 1 / chance);
}

std::string bar(double chance) {
  constexpr std::array eighths{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  const auto length = static_cast<std::size_t>(std::ceil(chance * 80));
  return join(Row(length / 8, "█"), "") + eighths.at(length % 8);
}

std::string split_of(const std::map<std::string, double>& rarities) {
  std::multimap<double, std::string, std::greater<>> by_share;
  for (const auto& [rarity, share] : rarities) by_share.emplace(share, rarity);
  Row parts;
  for (const auto& [share, rarity] : by_share)
    parts.push_back(share < 1 ? fmt::format("{} {:.3g}%", rarity, 100 * share) : rarity);
  return join(parts, ", ");
}

// The first `left_aligned` columns hold words, and the others numbers, but for the last.
void print_table(const std::vector<Row>& rows, std::size_t left_aligned) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  for (const Row& row : rows) {
    std::string line;
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      line += i < left_aligned ? fmt::format("{:<{}}  ", row[i], widths[i])
                               : fmt::format("{:>{}}  ", row[i], widths[i]);
    }
    line += row.back();
    print_line(line.substr(0, line.find_last_not_of(' ') + 1));
  }
}

// As entities, so that no id can break the table or become markup.
std::string markdown_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    const bool special =
        std::string_view("\\`*[]<>|&~!@#:$").find(letter) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

void print_markdown(std::vector<Row> rows) {
  rows.insert(rows.begin() + 1, Row(rows.front().size(), "---"));
  for (Row& row : rows) {
    for (std::string& cell : row) cell = markdown_text(cell);
    print_line(fmt::format("| {} |", join(row, " | ")));
  }
}

std::string trend(const OddsChange& change) {
  if (change.chance_before <= 0 || change.chance_after <= 0)
    return change.chance_after > 0 ? "new" : "gone";
  return fmt::format("{:+.3g}%{}", 100 * (change.chance_after / change.chance_before - 1),
                     change.rarities_changed ? ", other rarities" : "");
}

}  // namespace

void print_odds(const TableOdds& odds) {
  if (!odds.exact)
    print_line(fmt::format("Past the limit of exact computation: these are from {} sampled drops, "
                           "with 95% intervals.",
                           odds.sampled_drops),
               Colour::yellow);
  std::vector<ItemOdds> items = odds.items;
  std::stable_sort(items.begin(), items.end(),
                   [](const ItemOdds& a, const ItemOdds& b) { return a.chance > b.chance; });
  std::vector<Row> rows{{"item", "chance", "", "expected", "value", "50% in", "95% in", ""}};
  std::map<std::string, Row> by_split;
  for (const ItemOdds& item : items) {
    const auto drops = [](const std::optional<std::int64_t>& count) {
      return count ? std::to_string(*count) : "-";
    };
    rows.push_back(
        {item.def_id,
         odds.exact ? percent(item.chance)
                    : fmt::format("{} to {}", percent(item.interval[0]), percent(item.interval[1])),
         one_in(item.chance), fmt::format("{:.4f}", item.expected),
         fmt::format("{:.2f}", item.expected_value), drops(item.drops_for_50),
         drops(item.drops_for_95), bar(item.chance)});
    if (item.chance > 0) by_split[split_of(item.rarities)].push_back(item.def_id);
  }
  print_table(rows, 1);
  print_line(
      fmt::format("A drop is worth {:.2f}. \"50% in\" counts the drops, each in a fresh run, for "
                  "that chance of one.",
                  odds.expected_value));
  for (const auto& [rarities, ids] : by_split)
    print_line(fmt::format("{}: {}", rarities, join(ids, ", ")));
}

void print_fit(const OddsFit& fit) {
  for (const CountTest& test : fit.mismatches) {
    print_line(fmt::format("mismatch: {}: {} in {}, where {:.1f} were expected (p = {:.2g})",
                           test.what, test.observed, test.trials, test.expected, test.p_value),
               Colour::red);
  }
  if (fit.fits && fit.judged == 0) return print_line("too few drops to judge any chance");
  print_line(fmt::format("{}: {}, with a false-alarm rate of {} for all of them together",
                         fit.fits ? "the drops fit the odds" : "the drops do not fit the odds",
                         counted(fit.comparisons, "comparison"), percent(fit.false_alarm_rate)));
}

void print_changes(const OddsChanges& changes, bool markdown) {
  std::vector<Row> rows{
      {"table", "item", "level", "chance before", "after", "expected before", "after", "change"}};
  for (const OddsChange& each : changes.changes) {
    rows.push_back({each.table, each.def_id, std::to_string(each.level),
                    percent(each.chance_before), percent(each.chance_after),
                    fmt::format("{:.4g}", each.expected_before),
                    fmt::format("{:.4g}", each.expected_after), trend(each)});
  }
  if (changes.changes.empty()) print_line("No odds differ.");
  if (!changes.changes.empty()) markdown ? print_markdown(rows) : print_table(rows, 2);
  if (changes.too_large.empty()) return;
  const std::string tables = join(changes.too_large, ", ");
  print("\nNot compared, as they are past the limit of exact computation: " +
        (markdown ? markdown_text(tables) : printable(tables)) + '\n');
}

}  // namespace cairn::cli
