#include "recorder/log/opaque_ids.hpp"

#include "recorder/stock.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn {
namespace {

bool means_none(const Value& id) { return id.is_null() || id == Value("") || id == Value(0); }

}  // namespace

template <class Visit>
void OpaqueIds::each_id(Value& tree, const Visit& visit) const {
  if (auto* list = tree.get<List>()) {
    for (Value& element : *list) each_id(element, visit);
  } else if (auto* object = tree.get<Object>()) {
    std::erase_if(*object,
                  [&](const Member& member) { return contains(info_.ignored, member.key); });
    for (Member& member : *object) {
      const bool opaque = contains(info_.opaque, member.key);
      if (auto* ids = member.value.get<List>(); opaque && ids != nullptr) {
        for (Value& id : *ids) visit(id);
      } else if (opaque) {
        visit(member.value);
      } else {
        each_id(member.value, visit);
      }
    }
  }
}

template <class Visit>
void OpaqueIds::each_id_argument(Value& action, const Visit& visit) const {
  const Verb* verb = find_by(info_.verbs, &Verb::name, action["do"].text());
  if (verb == nullptr) return;
  for (const Argument& argument : verb->args) {
    if (argument.kind != ArgumentKind::id || !contains(info_.opaque, argument.field)) continue;
    action.set(argument.name, visit(action[argument.name]));
  }
}

void OpaqueIds::number(Event& event) {
  if (info_.opaque.empty() && info_.ignored.empty()) return;
  each_id(event.fields, [&](Value& id) {
    if (event.loot) learn(id);
    id = number_of(id);
  });
}

void OpaqueIds::number(Holdings& holdings, std::vector<LedgerEntry>& ledger) {
  if (info_.opaque.empty() && info_.ignored.empty()) return;
  // Of goods that are alike in all else, the one that was made first comes first.
  std::map<std::string, std::size_t> order_of_making;
  for (const LedgerEntry& entry : ledger) {
    for (const Goods& goods : entry.made)
      order_of_making.try_emplace(id_key(goods.id), order_of_making.size() + 1);
  }
  std::multimap<std::tuple<std::string_view, std::string, std::string, std::size_t>, Goods*>
      in_order;
  for (Holding& holding : holdings) {
    for (Goods& goods : holding.goods) {
      Goods as_known = goods;
      number(as_known, /*learning=*/false);
      in_order.emplace(
          std::tuple(std::string_view(holding.holder), likeness_of(as_known),
                     to_json(List{goods.count, goods.labels}), order_of_making[id_key(goods.id)]),
          &goods);
    }
  }
  for (const auto& each : in_order) number(*each.second, /*learning=*/true);
  for (LedgerEntry& entry : ledger) {
    for (auto* list : {&entry.spent, &entry.made}) {
      for (Goods& goods : *list) number(goods, /*learning=*/true);
    }
  }
}

void OpaqueIds::number(Goods& goods, bool learning) {
  const auto visit = [&](Value& id) {
    if (learning) learn(id);
    id = number_of(id);
  };
  if (contains(info_.opaque, "id") && !goods.id.is_null()) visit(goods.id);
  each_id(goods.rolls, visit);
  std::erase_if(goods.labels,
                [&](const Member& label) { return contains(info_.ignored, label.key); });
}

void OpaqueIds::number_known(Value& tree) const {
  each_id(tree, [&](Value& id) { id = number_of(id); });
}

void OpaqueIds::number_arguments(Value& action) const {
  each_id_argument(action, [&](const Value& id) { return number_of(id); });
}

bool OpaqueIds::reveal_arguments(Value& action) const {
  if (info_.opaque.empty()) return true;
  bool all_known = true;
  each_id_argument(action, [&](const Value& number) -> Value {
    const std::int64_t place = std::max<std::int64_t>(number.integer(), 0) - 1;
    if (place >= 0 && place < std::ssize(ids_)) return ids_[static_cast<std::size_t>(place)];
    all_known = all_known && place < 0;
    if (number.integer() == 0) return {};
    return !ids_.empty() && ids_.front().real() ? Value(-1) : Value("unknown");
  });
  return all_known;
}

void OpaqueIds::restore(const List& ids) {
  ids_.clear();
  numbers_.clear();
  for (const Value& id : ids) learn(id);
}

Value OpaqueIds::number_of(const Value& id) const {
  if (means_none(id)) return 0;
  const auto found = numbers_.find(to_text(id));
  return found != numbers_.end() ? found->second : -1;
}

void OpaqueIds::learn(const Value& id) {
  if (!means_none(id) && numbers_.emplace(to_text(id), std::ssize(ids_) + 1).second)
    ids_.push_back(id);
}

}  // namespace cairn
