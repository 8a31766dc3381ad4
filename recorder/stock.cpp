#include "recorder/stock.hpp"
#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <numeric>
#include <set>
#include <utility>
#include "sim/core/find.hpp"
#include "sim/core/goods_json.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

constexpr std::string_view players_prefix = "player ";

// With keys in order, and 12.0 as 12.
Value canonical(const Value& value) {
  if (const auto whole = value.whole()) return *whole;
  if (const auto* list = value.get<List>()) {
    List elements;
    for (const Value& element : *list) elements.push_back(canonical(element));
    return elements;
  }
  if (value.get<Object>() == nullptr) return value;
  Object members;
  for (const Member& member : value.members())
    members.push_back({member.key, canonical(member.value)});
  std::sort(members.begin(), members.end(),
            [](const Member& a, const Member& b) { return a.key < b.key; });
  return members;
}

// Goods as a holding lists them, before those that are alike are put together.
struct Listed {
  std::string likeness;
  std::string id;
  std::uint64_t count = 0;
  Goods* goods = nullptr;
  std::size_t contents = 0;
};

int order_of(const auto& a, const auto& b) {
  const int by_likeness = a.likeness.compare(b.likeness);
  return by_likeness != 0 ? by_likeness : a.id.compare(b.id);
}

Value item_of(const Lot& lot, std::uint64_t count) {
  Value item = goods_json(lot.goods);
  item.set("count", count);
  return item;
}

Event event_of(const char* kind, const std::string& holder, const char* key, Value goods) {
  Object fields;
  fields.reserve(3);
  fields.push_back({key, std::move(goods)});
  fields.push_back({"holder", holder});
  if (const auto player = player_named_by(holder)) fields.push_back({"player", *player});
  return {kind, std::move(fields)};
}

}  // namespace

std::string likeness_of(const Goods& goods) {
  const Value& rolls = goods.rolls;
  std::string likeness(goods.kind.c_str(), goods.kind.size() + 1);  // With the zero at its end.
  const bool is_container = rolls.get<Object>() != nullptr || rolls.get<List>() != nullptr;
  const bool none =
      rolls.is_null() || (is_container && rolls.members().empty() && rolls.list().empty());
  if (const auto* text = rolls.get<std::string>()) {
    likeness.append(1, '"').append(*text);
  } else if (!none) {
    likeness += to_json(canonical(rolls));
  }
  return likeness;
}

std::string id_key(const Value& id) {
  return id.is_null() ? "" : id.whole() ? fmt::format_int(id.integer()).str() : to_text(id);
}

std::string holder_named_for(std::uint32_t player) {
  return fmt::format("{}{}", players_prefix, player);
}

std::optional<std::uint32_t> player_named_by(std::string_view holder) {
  if (!holder.starts_with(players_prefix)) return std::nullopt;
  return parse_integer<std::uint32_t>(holder.substr(players_prefix.size()));
}

std::optional<std::uint64_t> sound_count(const Goods& goods) {
  if (const auto* large = goods.count.get<std::uint64_t>()) return *large;
  if (const auto whole = goods.count.whole(); whole >= 0) return static_cast<std::uint64_t>(*whole);
  if (goods.count.real() < 0x1p53) return std::nullopt;
  throw MalformedGoods(
      fmt::format("the count of {}, {}, is past the limit of 64 bits, or has been rounded",
                  quote(goods.kind), abridge(to_json(goods.count), 40)));
}

void Stock::update(Holdings holdings, bool whole) {
  changes_.clear();
  regroupings_.clear();
  more_listed_.clear();
  unsound_.reset();
  doubled_id_.clear();
  const auto by_holder = [](const Holding& a, const Holding& b) { return a.holder < b.holder; };
  std::sort(holdings.begin(), holdings.end(), by_holder);
  if (whole) {
    const auto listed = std::ssize(holdings);
    for (const auto& each : holders_) {
      if (!std::binary_search(holdings.begin(), holdings.begin() + listed, Holding{each.first},
                              by_holder))
        holdings.push_back({each.first});
    }
    std::inplace_merge(holdings.begin(), holdings.begin() + listed, holdings.end(), by_holder);
  }
  for (std::string last; Holding & holding : holdings) {
    if (holding.holder == last)
      throw MalformedGoods(
          fmt::format("the holder {} is listed twice, or has no name", quote(last)));
    last = holding.holder;
    replace(last, lots_of(std::move(holding)));
  }
  if (holders_.size() > limits::holders || lot_count_ > limits::goods)
    throw MalformedGoods(fmt::format("more than the limit of {} holders or {} goods",
                                     limits::holders, limits::goods));
  for (const std::string& id : more_listed_) {
    if (doubled_id_.empty() && holds(id) && listings_.at(id) > 1) doubled_id_ = id;
  }
}

void Stock::reach_back(const Stock& earlier) {
  const auto is_updated = [&](const Holding& holding) {
    return find_by(changes_, &LotChange::holder, holding.holder) != nullptr;
  };
  if (!unsound_ && earlier.unsound_ && !is_updated(*earlier.unsound_)) unsound_ = earlier.unsound_;
  if (const std::string& id = earlier.doubled_id_;
      doubled_id_.empty() && holds(id) && listings_.at(id) > 1)
    doubled_id_ = id;
  std::map<std::array<std::string, 3>, LotChange> net;
  for (const auto* changes : {&earlier.changes_, &std::as_const(changes_)}) {
    for (const LotChange& change : *changes)
      net.try_emplace({change.holder, change.lot.likeness, change.lot.id}, change)
          .first->second.lot = change.lot;
  }
  changes_.clear();
  for (auto& [key, change] : net) {
    if (change.lot.count != change.before) changes_.push_back(std::move(change));
  }
}

Stock::Lots Stock::lots_of(Holding holding) try {
  boost::container::small_vector<std::size_t, 32> contents;
  for (const Goods& goods : holding.goods) contents.push_back(goods.contents.size());
  unpack(holding.goods);
  contents.resize(holding.goods.size());
  std::vector<Listed> listed;
  listed.reserve(holding.goods.size());
  for (auto inside = contents.begin(); Goods & goods : holding.goods) {
    const auto count = sound_count(goods);
    if ((!count || (goods.limit && count > goods.limit)) && !unsound_)
      unsound_ = {holding.holder, {goods}};
    if (count > 0U)
      listed.push_back({likeness_of(goods), id_key(goods.id), *count, &goods, *inside});
    ++inside;
  }
  boost::container::small_vector<Listed*, 32> sorted(listed.size());
  std::iota(sorted.begin(), sorted.end(), listed.data());
  std::sort(sorted.begin(), sorted.end(), [](const Listed* a, const Listed* b) {
    return std::pair(order_of(*a, *b), a) < std::pair(0, b);
  });
  Lots merged;
  merged.reserve(listed.size());
  for (Listed* lot : sorted) {
    const bool is_first = merged.empty() || order_of(merged.back(), *lot) != 0;
    if (is_first)
      merged.emplace_back(std::move(lot->likeness), std::move(lot->id), lot->count,
                          std::move(*lot->goods));
    merged.back().squares += lot->count * lot->count;
    merged.back().contents += lot->contents;
    if (is_first) continue;
    if (__builtin_add_overflow(merged.back().count, lot->count, &merged.back().count))
      throw MalformedGoods(fmt::format("the counts of {} add up past the limit of 64 bits",
                                       quote(lot->goods->kind)));
    // Whose labels the lot would have depends on the order of the list.
    for (Object* labels : {&merged.back().goods.labels, &lot->goods->labels}) {
      for (Member& label : std::exchange(*labels, {}))
        merged.back().all_labels.push_back(std::move(label));
    }
    merged.back().goods.unique = merged.back().goods.unique || lot->goods->unique;
    ++merged.back().listings;
  }
  return merged;
} catch (const MalformedGoods& error) {
  throw MalformedGoods(fmt::format("the holdings of {}: {}", quote(holding.holder), error.what()));
}

void Stock::replace(const std::string& holder, Lots lots) {
  const auto place = holders_.try_emplace(holder).first;
  Lots& old = place->second;
  const auto count_listings = [&](const std::string& id, int more) {
    if (id.empty() || more == 0) return;
    if (more > 0) more_listed_.push_back(id);
    if ((listings_[id] += more) == 0) listings_.erase(id);
  };
  for (auto was = old.begin(), now = lots.begin(); was != old.end() || now != lots.end();) {
    const int order = was == old.end() ? 1 : now == lots.end() ? -1 : order_of(*was, *now);
    if (order < 0) {
      count_listings(was->id, -was->listings);
      const std::uint64_t before = std::exchange(was->count, 0);
      changes_.push_back({holder, std::move(*was++), before});
      continue;
    }
    const Lot* before = order == 0 ? &*was++ : nullptr;
    count_listings(now->id, now->listings - (before != nullptr ? before->listings : 0));
    if (before == nullptr || before->count != now->count) {
      changes_.push_back({holder, *now, before != nullptr ? before->count : 0});
    } else if (before->squares != now->squares || before->contents != now->contents) {
      regroupings_.push_back({holder, *now, now->listings - before->listings});
    }
    ++now;
  }
  lot_count_ += lots.size() - old.size();
  old = std::move(lots);
  if (old.empty()) holders_.erase(place);
}

std::vector<Event> Stock::changes_as_events(bool opening) const {
  std::vector<Event> events;
  events.reserve(changes_.size());
  if (opening) {
    for (const auto& [holder, lots] : holders_) {
      List items;
      for (const Lot& lot : lots) items.push_back(item_of(lot, lot.count));
      events.push_back(event_of(goods_event::opening, holder, "items", std::move(items)));
    }
    return events;
  }
  for (const auto& [holder, lot, before] : changes_) {
    if (lot.count < before)
      events.push_back(
          event_of(goods_event::lost, holder, "item", item_of(lot, before - lot.count)));
  }
  for (const auto& [holder, lot, before] : changes_) {
    if (lot.count > before)
      events.push_back(
          event_of(goods_event::gained, holder, "item", item_of(lot, lot.count - before)));
  }
  return events;
}

std::vector<Event> table_drops(const std::vector<LedgerEntry>& ledger) {
  std::vector<Event> events;
  for (const LedgerEntry& entry : ledger) {
    if (entry.table.empty()) continue;
    std::set<std::string> kinds;
    for (const Goods& goods : entry.made) {
      if (goods.count.real() > 0) kinds.insert(goods.kind);
    }
    events.push_back({goods_event::table_drop,
                      Object{{"table", entry.table}, {"kinds", List(kinds.begin(), kinds.end())}}});
  }
  return events;
}

}  // namespace cairn
