#include "harness/goods/books.hpp"
#include <functional>
#include <set>
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::size_t most_holders_named = 8;

// A count that is negative or not whole is in no total.
std::string as_listed(const Stock& stock, const std::string& holder, Total total,
                      const std::function<bool(const Lot&)>& is_meant) {
  std::string sum = fmt::format("{}", total);
  if (!stock.unsound() || stock.unsound()->holder != holder) return sum;
  const Goods& odd = stock.unsound()->goods.front();
  if (sound_count(odd) || !is_meant({likeness_of(odd), id_key(odd.id), 0, Goods(odd)})) return sum;
  return total == 0 ? to_text(odd.count) : fmt::format("{} and {}", sum, to_text(odd.count));
}

// Who has the goods that `is_meant`, and had them before this tick: those who changed first.
std::string who_holds(const Stock& stock, const std::function<bool(const Lot&)>& is_meant) {
  std::map<std::string, Total> more;
  std::map<std::string, Total> now;
  for (const auto& [holder, lot, before] : stock.changes()) {
    if (is_meant(lot)) more[holder] += Total{lot.count} - before;
  }
  for (const auto& [holder, lots] : stock.holders()) {
    for (const Lot& lot : lots) {
      if (is_meant(lot)) now[holder] += lot.count;
    }
  }
  std::vector<std::string> parts;
  parts.reserve(more.size() + now.size());
  for (const auto& [holder, change] : more)
    parts.push_back(fmt::format("{}: {} -> {}", holder, now[holder] - change,
                                as_listed(stock, holder, now[holder], is_meant)));
  for (const auto& [holder, count] : now) {
    if (!more.contains(holder)) parts.push_back(fmt::format("{}: {}", holder, count));
  }
  if (parts.size() > most_holders_named) {
    parts[most_holders_named] = fmt::format("and {} more", parts.size() - most_holders_named);
    parts.resize(most_holders_named + 1);
  }
  return parts.empty() ? "nobody has any, or had" : join(parts, "; ");
}

Value notes(std::string held, std::string_view if_meant) {
  return Object{{"held", std::move(held)}, {"if meant", if_meant}};
}

std::string who_holds_kind(const Stock& stock, const std::string& kind) {
  return who_holds(stock, [&](const Lot& lot) { return lot.goods.kind == kind; });
}

void refuse_count(const Goods& goods, const std::string& where, const Stock& stock,
                  Findings& findings) {
  if (sound_count(goods))
    return findings.broke(
        "sound_counts",
        fmt::format("{} has a stack of {} {}, whose limit is {}", where, to_text(goods.count),
                    goods.kind, goods.limit.value_or(0)),
        notes(who_holds_kind(stock, goods.kind), "raise its `limit`, or list each stack apart"));
  findings.broke(
      "sound_counts", fmt::format("{} has {} {}", where, to_text(goods.count), goods.kind),
      notes(who_holds_kind(stock, goods.kind),
            "list a debt as goods of a kind of its own, and count fractions in a smaller unit"));
}

Total count_of(const Goods& goods) { return sound_count(goods).value_or(0); }

Goods without_id(Goods goods) {
  goods.id = {};
  return goods;
}

void count_judged(const Stock& stock, Findings& findings) {
  std::int64_t with_ids = 0;
  std::int64_t with_either = 0;
  for (const LotChange& change : stock.changes()) {
    with_ids += change.lot.id.empty() ? 0 : 1;
    with_either += change.lot.id.empty() && change.lot.goods.rolls.is_null() ? 0 : 1;
  }
  findings.judge("sound_counts", std::ssize(stock.changes()));
  findings.judge("one_place", with_ids);
  findings.judge("rolls_never_change", with_either);
}

}  // namespace

std::string in_words(const Goods& goods, Total count) {
  const std::string rolls = goods.rolls.is_null() ? "" : ' ' + abridge(to_text(goods.rolls), 120);
  if (goods.id.is_null()) return fmt::format("{} {}{}", count, goods.kind, rolls);
  return fmt::format("#{} {}{}{}", to_text(goods.id), goods.kind, rolls,
                     count != 1 ? fmt::format(" ×{}", count) : "");
}

std::string Books::Balance::gap_in_words() const {
  return in_words(without_id(*goods), std::max(unexplained(), -unexplained()));
}

std::string Books::Balance::fault() const {
  const Total entered = made - spent;
  const auto some = [](Total count) { return count == 0 ? "none" : fmt::format("only {}", count); };
  if (entered < 0 && entered < held && held <= 0)
    return fmt::format("{} spent, but {} taken from anyone", in_words(without_id(*goods), -entered),
                       some(-held));
  if (entered > 0 && entered > held && held >= 0)
    return fmt::format("{} made, but {} given to anyone", in_words(without_id(*goods), entered),
                       some(held));
  return gap_in_words() + (unexplained() > 0 ? " came from nowhere" : " vanished");
}

Books::Books(Bookkeeping offered, const Stock& stock, Findings& findings)
    : offered_(std::move(offered)) {
  if (const auto& unsound = stock.unsound())
    refuse_count(unsound->goods.front(), unsound->holder, stock, findings);
  count_judged(stock, findings);
  check_places(stock, findings);
  check_uniques({}, stock, "at the start", findings);
}

// In the order in which properties give a finding its name.
void Books::check(const Step& step, const Stock& stock, Findings& findings) {
  if (const auto& unsound = stock.unsound())
    refuse_count(unsound->goods.front(), unsound->holder, stock, findings);
  if (stock.changes().empty() && step.events.ledger().empty() && stock.doubled_id().empty()) return;
  count_judged(stock, findings);
  const Balances balances = balance(step, stock, findings);
  check_places(stock, findings);
  check_ids(stock, balances, findings);
  check_merges(step, stock, balances, findings);
  check_uniques(step.events.ledger(), stock, fmt::format("at tick {}", step.tick), findings);
  if (!offered_.ledger) return;
  check_blends(stock, balances, findings);
  check_conservation(stock, balances, findings);
  check_sources(step, findings);
}

void Books::begin_again(const Stock& stock, Findings& findings) {
  if (const auto& unsound = stock.unsound())
    refuse_count(unsound->goods.front(), unsound->holder, stock, findings);
  uniques_.clear();
  for (const auto& [holder, lots] : stock.holders()) {
    for (const Lot& lot : lots) {
      if (lot.goods.unique) uniques_[lot.goods.kind].first_making = "before the restart";
    }
  }
}

void Books::set_given(const LedgerEntry& of_a_source, bool has_given, Tick tick) {
  const std::array key{of_a_source.source, of_a_source.table, of_a_source.recipient};
  has_given ? void(sources_.try_emplace(key, tick)) : void(sources_.erase(key));
}

Books::Balances Books::balance(const Step& step, const Stock& stock, Findings& findings) {
  Balances balances;
  for (const LotChange& change : stock.changes())
    balances.try_emplace(change.lot.likeness, Balance{&change.lot.goods}).first->second.held +=
        Total{change.lot.count} - change.before;
  for (const LedgerEntry& entry : step.events.ledger()) {
    for (const auto& [list, side] :
         {std::pair(&entry.made, &Balance::made), {&entry.spent, &Balance::spent}}) {
      for (const Goods& goods : *list) {
        if (!sound_count(goods)) refuse_count(goods, "a ledger entry", stock, findings);
        balances.try_emplace(likeness_of(goods), Balance{&goods}).first->second.*side +=
            count_of(goods);
      }
    }
  }
  return balances;
}

void Books::check_places(const Stock& stock, Findings& findings) {
  const std::string& id = stock.doubled_id();
  if (id.empty()) return;
  std::set<std::string> kinds;
  const std::string held = who_holds(stock, [&](const Lot& lot) {
    if (lot.id == id) kinds.insert(lot.goods.kind);
    return lot.id == id;
  });
  findings.broke("one_place", fmt::format("#{} ({}) is held twice", id, join(kinds, ", ")),
                 notes(held, "give each its own id, or leave ids out for goods that only stack"));
}

void Books::check_ids(const Stock& stock, const Balances& balances, Findings& findings) {
  std::map<std::string_view, const LotChange*> gone;
  for (const LotChange& change : stock.changes()) {
    if (change.lot.count == 0 && !change.lot.id.empty()) gone[change.lot.id] = &change;
  }
  std::map<std::string_view, const LotChange*> turned;
  for (const LotChange& change : stock.changes()) {
    const auto old = gone.find(change.lot.id);
    if (change.before == 0 && old != gone.end() && old->second->lot.likeness != change.lot.likeness)
      turned[change.lot.id] = &change;
  }
  for (const auto& [id, now] : turned) {
    const Lot& old = gone.at(id)->lot;
    const Balance& of_old = balances.at(old.likeness);
    const Balance& of_new = balances.at(now->lot.likeness);
    if (of_old.spent > 0 || of_new.made > 0) continue;
    // The old goods may have gone onto another stack, and left their id free for a split.
    const auto took_them = [&](const LotChange& other) {
      return other.lot.likeness == old.likeness && other.lot.count > other.before &&
             !turned.contains(other.lot.id);
    };
    if (of_old.unexplained() == 0 && of_new.unexplained() == 0 &&
        std::ranges::any_of(stock.changes(), took_them))
      continue;
    const std::string was = in_words(old.goods, gone.at(id)->before);
    const std::string is = in_words(now->lot.goods, now->lot.count);
    return findings.broke("rolls_never_change", fmt::format("{} became {}", was, is),
                          notes(fmt::format("before, {}: {}; after, {}: {}", gone.at(id)->holder,
                                            was, now->holder, is),
                                "add a ledger entry that spends the old thing and makes the new, "
                                "or keep what wears out of `rolls`"));
  }
}

// Without a ledger, using up one sort and finding another looks much like a merge. So there it
// takes a whole stack that goes, and one that was there that grows by as much, in a tick of one
// action.
void Books::check_merges(const Step& step, const Stock& stock, const Balances& balances,
                         Findings& findings) const {
  const auto has_change = [&](const std::string& likeness, bool (*is_it)(const LotChange&)) {
    return std::ranges::any_of(stock.changes(), [&](const LotChange& change) {
      return change.lot.likeness == likeness && is_it(change);
    });
  };
  std::map<std::pair<std::string_view, Total>, const Balances::value_type*> lost;
  for (const auto& each : balances) {
    if (each.second.unexplained() < 0)
      lost[{each.second.goods->kind, -each.second.unexplained()}] = &each;
  }
  for (const auto& [likeness, more] : balances) {
    const auto less = lost.find({more.goods->kind, more.unexplained()});
    if (less == lost.end()) continue;
    if (!offered_.ledger &&
        !(step.actions.size() - step.events.rejected().size() == 1 &&
          has_change(likeness, [](const LotChange& change) { return change.before > 0; }) &&
          has_change(less->second->first,
                     [](const LotChange& change) { return change.lot.count == 0; })))
      continue;
    const auto held = [&](const std::string& of) {
      return who_holds(stock, [&](const Lot& lot) { return lot.likeness == of; });
    };
    return findings.broke(
        "rolls_never_change",
        fmt::format("{} became {}",
                    in_words(without_id(*less->second->second.goods), more.unexplained()),
                    in_words(without_id(*more.goods), more.unexplained())),
        notes(fmt::format("the former, {}; the latter, {}", held(less->second->first),
                          held(likeness)),
              "add a ledger entry that spends the one and makes the other"));
  }
}

// Some sorts of a kind have become others, as when a merge takes the mean of their rolls.
void Books::check_blends(const Stock& stock, const Balances& balances, Findings& findings) {
  std::map<std::string, std::array<std::vector<std::string>, 2>> sides;  // By kind.
  for (const auto& [likeness, balance] : balances) {
    if (const Total more = balance.unexplained(); more != 0)
      sides[balance.goods->kind].at(more > 0 ? 1 : 0).push_back(balance.gap_in_words());
  }
  for (const auto& [kind, side] : sides) {
    if (side[0].empty() || side[1].empty()) continue;
    return findings.broke("rolls_never_change",
                          fmt::format("{} became {}", abridge(join(side[0], " and "), 300),
                                      abridge(join(side[1], " and "), 300)),
                          notes(who_holds_kind(stock, kind),
                                "add a ledger entry that spends the former and makes the latter"));
  }
}

void Books::check_uniques(std::span<const LedgerEntry> ledger, const Stock& stock,
                          const std::string& when, Findings& findings) {
  std::map<std::string, Total> more_held;
  for (const auto& [holder, lot, before] : stock.changes()) {
    if (lot.goods.unique) more_held[lot.goods.kind] += Total{lot.count} - before;
  }
  std::map<std::string, std::vector<const LedgerEntry*>> entries_of;
  for (const LedgerEntry& entry : ledger) {
    for (const auto* list : {&entry.spent, &entry.made}) {
      for (const Goods& goods : *list) {
        // An entry need not repeat that a kind is unique.
        if (!goods.unique && !more_held.contains(goods.kind)) continue;
        auto& entries = entries_of[goods.kind];
        if (entries.empty() || entries.back() != &entry) entries.push_back(&entry);
      }
    }
  }
  for (const auto& each : more_held) entries_of[each.first];
  findings.judge("unique_once", std::ssize(entries_of));
  for (const auto& [kind, entries] : entries_of) {
    Total entered = 0;
    Total excused = 0;
    for (const LedgerEntry* entry : entries) entered += unique_makings(kind, *entry, excused);
    const Total makings = std::max(entered, more_held[kind] - excused);
    std::string& first = uniques_[kind].first_making;
    if (makings > (first.empty() ? 1 : 0)) {
      findings.broke("unique_once",
                     first.empty()
                         ? fmt::format("the unique {} is made {} times at once", kind, makings)
                         : fmt::format("the unique {} is made again; it first was {}", kind, first),
                     notes(who_holds_kind(stock, kind),
                           "do not mark it `unique`; or, if it is the same thing changed, spend "
                           "and make its id in one entry"));
    }
    if (first.empty() && makings + excused > 0) first = when;
  }
}

// A change to one thing is no making, and nor is buying back the very one that was sold.
Total Books::unique_makings(const std::string& kind, const LedgerEntry& entry, Total& excused) {
  Total makings = 0;
  Total spent = 0;
  std::string& id_spent = uniques_[kind].id_spent;
  for (const Goods& goods : entry.made) {
    if (goods.kind != kind) continue;
    const std::string id = id_key(goods.id);
    const bool is_changed =
        std::ranges::any_of(entry.spent, [&](const Goods& old) { return id_key(old.id) == id; });
    const bool is_bought_back = id == id_spent && entry.source.empty() && !entry.spent.empty();
    (!id.empty() && (is_changed || is_bought_back) ? excused : makings) += count_of(goods);
  }
  if (excused + makings > 0) id_spent.clear();
  for (const Goods& goods : entry.spent) {
    if (goods.kind != kind) continue;
    if (goods.id.is_null()) spent += count_of(goods);
    if (excused == 0) id_spent = id_key(goods.id);
  }
  return std::max<Total>(makings - spent, 0);
}

void Books::check_conservation(const Stock& stock, const Balances& balances,
                               Findings& findings) const {
  for (const auto& each : balances) {
    const Balance& balance = each.second;
    const Total more = balance.unexplained();
    if (more == 0) continue;
    const bool entered = balance.made + balance.spent > 0;
    Value lines =
        notes(who_holds(stock, [&](const Lot& lot) { return lot.likeness == each.first; }),
              entered    ? "correct the counts in the ledger"
              : more > 0 ? "add a ledger entry that makes them"
                         : "add a ledger entry that spends them");
    if (entered)
      lines.get<Object>()->insert(
          lines.get<Object>()->begin() + 1,
          {"ledger", fmt::format("{} made, {} spent", balance.made, balance.spent)});
    std::vector<std::string> faults;
    for (const auto& [likeness, other] : balances) {
      if (other.unexplained() != 0) faults.push_back(other.fault());
    }
    return findings.broke(offered_.conservation_name, abridge(join(faults, ", and "), 600), lines);
  }
}

void Books::check_sources(const Step& step, Findings& findings) {
  for (const LedgerEntry& entry : step.events.ledger()) {
    if (entry.source.empty() || entry.renews) continue;
    findings.judge("source_drops_once");
    const auto [given, fresh] =
        sources_.try_emplace({entry.source, entry.table, entry.recipient}, step.tick);
    if (fresh) continue;
    std::vector<std::string> made;
    for (const Goods& goods : entry.made) {
      if (count_of(goods) > 0) made.push_back(in_words(goods, count_of(goods)));
    }
    if (made.empty()) continue;
    findings.broke(
        "source_drops_once",
        fmt::format("{} gives again{}{}; it first did at tick {}", quote(entry.source),
                    entry.table.empty() ? "" : " from " + quote(entry.table),
                    entry.recipient.empty() ? "" : " for " + quote(entry.recipient), given->second),
        Object{
            {"made", abridge(join(made, ", "), 300)},
            {"if meant",
             R"(give the entry "renews":true, a "for" for each recipient, or a source with a name for each life)"}});
  }
}

}  // namespace cairn
