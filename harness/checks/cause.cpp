#include "harness/checks/cause.hpp"

#include "harness/checks/other_build.hpp"
#include "harness/compare/causes.hpp"
#include "harness/goods/flow.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

bool shows_in(const Symptom& own, const Symptom& other) {
  if (own.what != other.what || !std::ranges::includes(other.verbs, own.verbs)) return false;
  if (own.deeds.empty()) return 2 * other.ticks >= own.ticks;
  // A race is one bug, whoever the rival is.
  return other.deeds.size() >= std::min<std::size_t>(own.deeds.size(), 2) &&
         std::ranges::any_of(own.deeds, [&](const Deed& deed) {
           return std::ranges::any_of(other.deeds, [&](const Deed& theirs) {
             return theirs.verb == deed.verb &&
                    (own.deeds.size() > 1 || std::ranges::includes(theirs.traits, deed.traits));
           });
         });
}

// An entry that is carried out in part changes a holder, and one that is not at all changes none.
bool is_in_the_holders_of(const Symptom& own, const Symptom& other) {
  if (own.falls_short && (other.falls_short || own.holders.empty())) return other.falls_short;
  return std::ranges::includes(other.holders, own.holders);
}

void blame_a_source(const Violation& violation, std::span<const LedgerEntry> ledger, Blame& blame) {
  for (const LedgerEntry& entry : ledger) {
    if (entry.source.empty() || !violation.detail.starts_with(quote(entry.source))) continue;
    blame.symptom.what = std::ranges::count(ledger, entry.source, &LedgerEntry::source) > 1
                             ? "a source gives twice at once"
                             : quote(without_numbers(entry.source)) + " gives again";
  }
}

// Whether the ledger has at least so many of each on that side.
bool are_entered(const std::vector<Goods>& all, std::span<const LedgerEntry> ledger,
                 std::vector<Goods> LedgerEntry::*side) {
  std::map<std::string, Total> entered;
  for (const LedgerEntry& entry : ledger) {
    for (const Goods& goods : entry.*side)
      entered[likeness_of(goods)] += sound_count(goods).value_or(0);
  }
  return std::ranges::all_of(all, [&](const Goods& goods) {
    return entered[likeness_of(goods)] >= sound_count(goods).value_or(UINT64_MAX);
  });
}

void blame_the_gap(const LedgerEntry& gap, std::span<const LedgerEntry> ledger, Blame& blame) {
  bool are_all_one = true;
  for (const auto* list : {&gap.made, &gap.spent}) {
    for (const Goods& goods : *list) {
      blame.kinds.insert(goods.kind);
      are_all_one = are_all_one && goods.count == Value(1);
    }
  }
  blame.symptom.what = gap.made.empty()    ? "goods vanish"
                       : gap.spent.empty() ? "goods appear"
                                           : "goods turn into others";
  if (!gap.made.empty() && !gap.spent.empty()) return;
  blame.symptom.amount = are_all_one ? "one" : "several";
  blame.symptom.falls_short = gap.made.empty() ? are_entered(gap.spent, ledger, &LedgerEntry::made)
                                               : are_entered(gap.made, ledger, &LedgerEntry::spent);
}

}  // namespace

// "goods appear (one) in player N at give to=player, after dig"
Cause Cause::of(std::string property, Symptom symptom) {
  std::vector<std::string> parts;
  if (!symptom.what.empty()) parts.push_back(symptom.what);
  if (!symptom.amount.empty()) parts.push_back("(" + symptom.amount + ")");
  if (!symptom.holders.empty()) parts.push_back("in " + join(symptom.holders, " and "));
  std::vector<std::string> deeds;
  std::vector<std::string> earlier = symptom.verbs;
  for (const Deed& deed : symptom.deeds) {
    deeds.push_back(deed.traits.empty() || symptom.deeds.size() > 1
                        ? deed.verb
                        : deed.verb + ' ' + join(deed.traits, " "));
    std::erase(earlier, deed.verb);
  }
  if (!deeds.empty()) parts.push_back("at " + join(deeds, " with "));
  if (!earlier.empty()) parts.push_back("after " + join(earlier, ", "));
  return {std::move(property), join(parts, " "), std::move(symptom)};
}

bool have_one_cause(std::string_view property, std::string_view a, std::string_view b) {
  return property == against_property ? covers(a, b) || covers(b, a) : a == b;
}

bool explains(const Cause& cause, const Cause& other) {
  if (cause.property != other.property || cause.symptom.has_value() != other.symptom.has_value())
    return false;
  if (!cause.symptom) return have_one_cause(cause.property, cause.name, other.name);
  const auto& [own, theirs] = std::tie(*cause.symptom, *other.symptom);
  return shows_in(own, theirs) && (own.amount.empty() || own.amount == theirs.amount) &&
         is_in_the_holders_of(own, theirs);
}

bool is_the_gist_of(const Cause& cause, const Cause& other) {
  if (explains(cause, other)) return true;
  if (cause.property != other.property || !cause.symptom || !other.symptom) return false;
  const auto& [own, theirs] = std::tie(*cause.symptom, *other.symptom);
  if (!shows_in(own, theirs)) return false;
  // Its neighbours have shown that its amount varies.
  if (theirs.amount.empty() && is_in_the_holders_of(own, theirs)) return true;
  return own.actions < theirs.actions && (std::ranges::includes(own.holders, theirs.holders) ||
                                          std::ranges::includes(theirs.holders, own.holders));
}

Blame blame_for(const Violation& violation, const Step* step, const Stock& stock) {
  Blame blame;
  std::set<std::string> holders;
  if (violation.property == "sound_counts") {
    const Goods* goods = stock.unsound() ? &stock.unsound()->goods.front() : nullptr;
    blame.symptom.what =
        goods != nullptr && sound_count(*goods) ? "a stack passes its limit" : "a count is unsound";
    if (goods != nullptr) blame.kinds.insert(goods->kind);
    // One unsound count soon leads to others.
    if (step != nullptr) blame.kinds.insert(violation.property);
  } else if (violation.property == "one_place") {
    blame.symptom.what = "an id is held twice";
    for (const auto& [holder, lots] : stock.holders()) {
      for (const Lot& lot : lots) {
        if (lot.id == stock.doubled_id()) blame.kinds.insert(lot.goods.kind);
      }
    }
  } else if (step != nullptr && violation.property == "source_drops_once") {
    blame_a_source(violation, step->events.ledger(), blame);
  } else if (step != nullptr && violation.property != "unique_once") {
    blame_the_gap(unexplained_in(step->events.ledger(), stock), step->events.ledger(), blame);
    for (const LotChange& change : stock.changes()) {
      if (blame.kinds.contains(change.lot.goods.kind))
        holders.insert(without_numbers(change.holder));
    }
  }
  blame.symptom.holders.assign(holders.begin(), holders.end());
  return blame;
}

}  // namespace cairn
