#include "harness/goods/fault_books.hpp"

#include <fnmatch.h>

#include "harness/goods/flow.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

constexpr std::size_t most_words = 400;

Totals totals_in(const Stock& stock) {
  Totals totals;
  for (const auto& [holder, lots] : stock.holders()) {
    for (const Lot& lot : lots) add(totals, lot.likeness, lot.count);
  }
  return totals;
}

Totals net_change_in(const Stock& stock) {
  Totals change;
  for (const auto& [holder, lot, before] : stock.changes())
    add(change, lot.likeness, Total{lot.count} - before);
  return change;
}

std::string_view kind_in(const std::string& likeness) { return likeness.c_str(); }

// "5 gold more and 1 potion less"
std::string change_in_words(const Totals& change) {
  std::vector<std::string> parts;
  for (const auto& [likeness, more] : change)
    parts.push_back(fmt::format("{} {} {}", std::max(more, -more), kind_in(likeness),
                                more > 0 ? "more" : "less"));
  return parts.empty() ? "no total changed" : abridge(join(parts, " and "), most_words);
}

std::string holders_in_words(const Stock& stock) {
  std::vector<std::string> parts;
  for (const auto& [holder, lot, before] : stock.changes())
    parts.push_back(fmt::format(
        "{}: {} {} -> {}", holder,
        lot.id.empty() ? lot.goods.kind : '#' + lot.id + ' ' + lot.goods.kind, before, lot.count));
  return parts.empty() ? "all as before" : abridge(join(parts, "; "), most_words);
}

Value notes_on_a_restart(const Unsettled& ticks, std::string_view if_meant) {
  Value notes = Object{{"held", holders_in_words(ticks.stock)}};
  ticks.end > ticks.begin
      ? notes.set("to mend", "make the writes of the action that was cut one transaction")
      : notes.set("if meant", if_meant);
  return notes;
}

// With one for whatever they do not explain.
std::vector<LedgerEntry> entries_of(const WholePlay& whole) {
  std::vector<LedgerEntry> entries = whole.entries;
  entries.push_back(unexplained_in(whole.entries, whole.stock));
  return entries;
}

// Each entry as often as the one or the other has it.
std::vector<LedgerEntry> either(std::vector<LedgerEntry> one, std::span<const LedgerEntry> other) {
  std::map<Totals, int> times;
  for (const LedgerEntry& entry : one) ++times[net_of(entry)];
  std::ranges::copy_if(other, std::back_inserter(one),
                       [&](const LedgerEntry& entry) { return --times[net_of(entry)] < 0; });
  return one;
}

// An action that is tried again may draw from the same tables again, and get something else.
bool is_a_redraw(std::span<const LedgerEntry> told, std::span<const LedgerEntry> whole) {
  return std::ranges::is_permutation(told, whole, [](const LedgerEntry& a, const LedgerEntry& b) {
    return std::tie(a.source, a.table) == std::tie(b.source, b.table) &&
           (!a.table.empty() || net_of(a) == net_of(b));
  });
}

}  // namespace

FaultBooks::FaultBooks(Edge edge, const Stock& opening)
    : edge_(std::move(edge)), opening_(totals_in(opening)) {}

FaultBooks::Changes FaultBooks::changes_in(const Stock& stock) {
  Changes changes;
  for (const auto& [holder, lot, before] : stock.changes())
    changes[{holder, lot.likeness}] += Total{lot.count} - before;
  std::erase_if(changes, [](const auto& each) { return each.second == 0; });
  return changes;
}

bool FaultBooks::is_durable(const std::string& holder) const {
  return std::ranges::any_of(edge_.durable, [&](const std::string& name) {
    return name == holder || fnmatch(name.c_str(), holder.c_str(), 0) == 0;
  });
}

void FaultBooks::note(std::span<const LedgerEntry> entries) {
  std::ranges::copy_if(entries, std::back_inserter(entries_), [](const LedgerEntry& entry) {
    return !entry.made.empty() || !entry.spent.empty() || !entry.source.empty();
  });
}

std::vector<LedgerEntry> FaultBooks::credit(const Unsettled& ticks, const PlayWhole& play_whole,
                                            Findings& findings) {
  findings.judge("all_or_nothing");
  if (ticks.was_refused || ticks.verbs.empty()) doubts_.emplace_back(ticks.begin, ticks.end);
  const Totals change = net_change_in(ticks.stock);
  const bool is_atomic = ticks.verbs.size() == 1 && contains(edge_.atomic, ticks.verbs.front());
  if (change.empty() && (!is_atomic || ticks.stock.changes().empty())) return {};
  const WholePlay whole = play_whole(ticks.begin, ticks.end);
  std::vector<LedgerEntry> entries = entries_of(whole);
  if (ticks.verbs.size() > 1 || is_a_redraw(ticks.told, whole.entries))
    entries = either(std::move(entries), ticks.told);
  const auto kept = choose_entries(entries, change, Fit::exactly);
  kept ? check_atomicity(ticks, whole, /*only_durable=*/false, findings)
       : blame_a_part(ticks, entries, findings);
  std::vector<LedgerEntry> credited;
  for (const std::size_t place : kept.value_or(std::vector<std::size_t>()))
    credited.push_back(entries[place]);
  return credited;
}

void FaultBooks::blame_a_part(const Unsettled& ticks, std::span<const LedgerEntry> whole,
                              Findings& findings) {
  const Totals change = net_change_in(ticks.stock);
  Totals usual;
  for (const LedgerEntry& entry : whole) {
    for (const auto& [likeness, more] : net_of(entry)) add(usual, likeness, more);
  }
  const bool gains = std::ranges::any_of(change, [](const auto& each) { return each.second > 0; });
  symptom = gains ? "goods appear" : "goods vanish";
  findings.broke(
      "all_or_nothing", fmt::format("the fault left {}", change_in_words(change)),
      Object{{"held", holders_in_words(ticks.stock)},
             {"if whole", change_in_words(usual)},
             {"to mend", "make its writes one transaction, and give what is sent again a key"}});
}

void FaultBooks::check_atomicity(const Unsettled& ticks, const WholePlay& whole, bool only_durable,
                                 Findings& findings) {
  if (ticks.verbs.size() != 1 || !contains(edge_.atomic, ticks.verbs.front())) return;
  std::map<std::string, std::array<Totals, 2>> sides;  // By holder: as it is, and if whole.
  for (const auto& [held, more] : changes_in(ticks.stock)) sides[held.first][0][held.second] = more;
  for (const auto& [held, more] : changes_in(whole.stock)) sides[held.first][1][held.second] = more;
  for (const auto& [holder, side] : sides) {
    if (side[0].empty() || side[0] == side[1] || (only_durable && !is_durable(holder))) continue;
    symptom = "a holder is left in between";
    return findings.broke(
        "all_or_nothing",
        fmt::format("{} is atomic, but {} is neither as before it nor as after it",
                    ticks.verbs.front(), holder),
        Object{{"held", holders_in_words(ticks.stock)},
               {"if whole", holders_in_words(whole.stock)}});
  }
}

void FaultBooks::check_restart(const Unsettled& ticks, std::span<const LedgerEntry> its_own,
                               const PlayWhole& play_whole, Books& books, Findings& findings) {
  const Stock& stock = ticks.stock;
  findings.judge("nothing_gained_by_restart");
  findings.judge("nothing_lost_by_restart", edge_.durable.empty() ? 0 : 1);
  const bool has_cut = ticks.end > ticks.begin;
  if (has_cut && !edge_.durable.empty()) findings.judge("all_or_nothing");
  Totals since_the_start = totals_in(stock);
  for (const auto& [likeness, count] : opening_) add(since_the_start, likeness, -count);
  note(its_own);
  // Most restarts are explained without playing anything again.
  const bool is_plain =
      choose_entries(entries_, since_the_start, Fit::at_least) && stock.doubled_id().empty() &&
      std::ranges::none_of(stock.changes(),
                           [&](const LotChange& change) { return is_durable(change.holder); });
  if (!is_plain) {
    clear_up_doubts(play_whole);
    const WholePlay whole = has_cut ? play_whole(ticks.begin, ticks.end) : WholePlay();
    std::vector<LedgerEntry> cut = either(entries_of(whole), ticks.told);
    note(cut);
    const auto is_certain = [&](const LotChange& change) {
      return is_durable(change.holder) && !doubted_holders_.contains(change.holder);
    };
    check_gains(ticks, since_the_start, findings);
    if (!has_cut || ticks.verbs.size() < 2)
      check_losses(ticks, its_own, changes_in(whole.stock), findings);
    std::ranges::copy(its_own, std::back_inserter(cut));
    if (has_cut && !findings.violation && std::ranges::all_of(stock.changes(), is_certain) &&
        std::ranges::all_of(whole.stock.changes(), is_certain) &&
        !choose_entries(cut, net_change_in(stock), Fit::exactly))
      blame_a_part(ticks, entries_of(whole), findings);
    if (!findings.violation && its_own.empty() && doubted_holders_.empty())
      check_atomicity(ticks, whole, /*only_durable=*/true, findings);
  }
  // A source may give again, unless what it gave is surely still there.
  for (std::size_t place = 0; place < entries_.size(); ++place) {
    if (entries_[place].source.empty() || entries_[place].renews) continue;
    std::swap(entries_[place], entries_.back());
    const bool may_be_undone = choose_entries(std::span(entries_).first(entries_.size() - 1),
                                              since_the_start, Fit::at_least)
                                   .has_value();
    std::swap(entries_[place], entries_.back());
    books.set_given(entries_[place], !may_be_undone, findings.tick);
  }
  books.begin_again(stock, findings);
  opening_ = totals_in(stock);
  entries_.clear();
  doubts_.clear();
  doubted_holders_.clear();
}

void FaultBooks::clear_up_doubts(const PlayWhole& play_whole) {
  for (const auto& [begin, end] : std::exchange(doubts_, {})) {
    const WholePlay whole = play_whole(begin, end);
    note(entries_of(whole));
    for (const LotChange& change : whole.stock.changes()) doubted_holders_.insert(change.holder);
  }
}

void FaultBooks::check_gains(const Unsettled& ticks, const Totals& change, Findings& findings) {
  const Stock& stock = ticks.stock;
  if (const std::string& id = stock.doubled_id(); !id.empty()) {
    std::vector<std::string> holders;
    for (const auto& [holder, lots] : stock.holders()) {
      if (find_by(lots, &Lot::id, id) != nullptr) holders.push_back(holder);
    }
    symptom = "an id is held twice";
    return findings.broke(
        "nothing_gained_by_restart", fmt::format("after the restart, #{} is held twice", id),
        Object{
            {"held", join(holders, " and ")},
            {"to mend", "store the one who loses it and the one who gets it in one transaction"}});
  }
  if (choose_entries(entries_, change, Fit::at_least)) return;
  symptom = "goods appear";
  findings.broke("nothing_gained_by_restart",
                 fmt::format("after the restart there is {} than at the start, which no choice of "
                             "entries, kept or undone whole, explains",
                             change_in_words(change)),
                 notes_on_a_restart(ticks, "have the game enter what it makes as it starts again"));
}

// A holder that is not durable may have given back what it had from one that is.
void FaultBooks::check_losses(const Unsettled& ticks, std::span<const LedgerEntry> its_own,
                              const Changes& of_the_whole, Findings& findings) {
  const bool all_are_durable = contains(edge_.durable, "*");
  for (const auto& [held, more] : changes_in(ticks.stock)) {
    const auto& [holder, likeness] = held;
    if (findings.violation || !is_durable(holder) || doubted_holders_.contains(holder)) continue;
    // Whatever the action that was cut was about is for all_or_nothing to judge.
    if (of_the_whole.contains(held)) continue;
    Total excused = 0;
    for (const LedgerEntry& entry : its_own) {
      Totals net = net_of(entry);
      if ((net[likeness] > 0) == (more > 0)) excused += net[likeness];
    }
    const bool has_cut = ticks.end > ticks.begin;
    if (more > 0 ? more <= excused || !all_are_durable || has_cut : more >= excused) continue;
    symptom = more > 0 ? "what was spent is back" : "what was got is gone";
    findings.broke(
        "nothing_lost_by_restart",
        fmt::format("{} is durable, but has {} after the restart", holder,
                    change_in_words({{likeness, more}})),
        notes_on_a_restart(
            ticks, "name as `durable` only the holders that are stored when an action ends"));
  }
}

}  // namespace cairn
