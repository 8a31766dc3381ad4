#include "games/cave/format/ledger.hpp"

#include "sim/core/find.hpp"

namespace cairn {
namespace {

constexpr std::string_view balance = "item_ledger";

Holder pile_in(const Value& fields) { return {Holder::Kind::pile, key_of(fields["pile"])}; }

}  // namespace

std::string to_text(Holder holder) {
  constexpr std::array kinds{"pile", "player", "the stash of player"};
  return fmt::format("{} {}", kinds.at(static_cast<std::size_t>(holder.kind)), holder.id);
}

std::string Ledger::foreign_kind(const GameInfo& info) {
  static constexpr auto known = std::to_array<std::string_view>(
      {"drop", "bring", "pickup", "discard", "use", "death", "leave", "extract", "end"});
  for (const std::string& kind : info.loot_events) {
    if (!contains(known, kind)) return kind;
  }
  return "";
}

void Ledger::check(const Step& step, Findings& findings) {
  findings_ = &findings;
  touched_.clear();
  for (const Event& event : step.events.list()) {
    if (event.loot && !findings.violation) enter(event);
  }
}

const Ledger::Holding& Ledger::holding(Holder holder) const {
  static const Holding nothing;
  const auto found = holdings_.find(holder);
  return found != holdings_.end() ? found->second : nothing;
}

void Ledger::enter(const Event& event) {
  const Value& fields = event.fields;
  const std::string& kind = event.kind;
  if (kind == "drop" && key_of(fields["pile"]) != 0) return make(fields["item"], pile_in(fields));
  if (kind == "end") return vanish(fields["items"]);

  const Holder player{Holder::Kind::player, key_of(fields["player"])};
  if (const auto outcome = outcomes_.find(player.id); outcome != outcomes_.end()) {
    findings_->broke("one_outcome", fmt::format("{} has a `{}` after their `{}`", to_text(player),
                                                kind, outcome->second));
  } else if (kind == "drop") {
    make(fields["item"], player);
  } else if (kind == "bring") {
    for (const Value& item : fields["items"].list()) make(item, player);
  } else if (kind == "pickup") {
    pick_up(fields, player);
  } else if (kind == "discard" || kind == "use") {
    spend(event, player);
  } else if (kind == "death" || kind == "leave" || kind == "extract") {
    hand_over(event, player);
  }
}

void Ledger::make(const Value& item, Holder holder) {
  SeenItem seen = read_seen_item(item);
  if (!ids_used_.insert(seen.id).second) {
    findings_->broke("one_place", fmt::format("{} is made with an id that was used before",
                                              label(seen.id, seen.item)));
  }
  edit(holder).emplace(seen.id, std::move(seen.item));
}

void Ledger::pick_up(const Value& pickup, Holder player) {
  const SeenItem taken = read_seen_item(pickup["item"]);
  loot::Item* lying = find(taken, pile_in(pickup), "taken");
  if (lying == nullptr) return;
  const int unstacked = taken.item.quantity - top_up(pickup["into"], taken, player);
  lying->quantity -= taken.item.quantity;
  if (unstacked < 0 || (unstacked > 0 && lying->quantity > 0)) {
    findings_->broke(
        unstacked < 0 ? balance : "one_place",
        fmt::format("{}: {} taken, {} put on stacks and {} left in {}", label(taken.id, taken.item),
                    taken.item.quantity, taken.item.quantity - unstacked, lying->quantity,
                    to_text(pile_in(pickup))));
  }
  if (lying->quantity > 0) return findings_->reached("partial_pickup");
  edit(pile_in(pickup)).erase(taken.id);
  if (unstacked > 0) edit(player).emplace(taken.id, taken.item).first->second.quantity = unstacked;
}

// A stack is given by its id alone, and is then filled, or as {instance_id, quantity}.
int Ledger::top_up(const Value& into, const SeenItem& taken, Holder player) {
  int stacked = 0;
  Holding& held = edit(player);
  for (const Value& entry : into.list()) {
    const bool bare = entry.get<Object>() == nullptr;
    const auto found = held.find(key_of(bare ? entry : entry["instance_id"]));
    if (found == held.end() || !same_rolls(found->second, taken.item)) {
      findings_->broke(found == held.end() ? balance : "rolls_never_change",
                       fmt::format("{} is merged into a stack that {}", label(taken.id, taken.item),
                                   found == held.end() ? "the player does not hold"
                                                       : "has other rolled values"));
      break;
    }
    loot::Item& stack = found->second;
    const int room = stack_size(stack) - stack.quantity;
    const std::int64_t amount =
        bare ? std::min(room, taken.item.quantity - stacked) : entry["quantity"].integer();
    if (amount < 1 || amount > room) {
      findings_->broke("bag_limits", fmt::format("{} has room for {}, and is given {}",
                                                 label(found->first, stack), room, amount));
      break;
    }
    stack.quantity += static_cast<int>(amount);
    stacked += static_cast<int>(amount);
    findings_->reached("stack_topped_up");
  }
  return stacked;
}

void Ledger::spend(const Event& event, Holder player) {
  const SeenItem seen = read_seen_item(event.fields["item"]);
  const bool used = event.kind == "use";
  loot::Item* held = find(seen, player, used ? "used" : "discarded");
  if (held == nullptr) return;
  held->quantity -= seen.item.quantity;
  if (!used && held->quantity > 0) {
    findings_->broke("one_place", fmt::format("{} is discarded, and part of it kept",
                                              label(seen.id, seen.item)));
  }
  if (held->quantity == 0) edit(player).erase(seen.id);
  if (!used) edit(pile_in(event.fields)).emplace(seen.id, seen.item);
}

void Ledger::hand_over(const Event& event, Holder player) {
  outcomes_[player.id] = event.kind;
  const Holder heir =
      event.kind == "extract" ? Holder{Holder::Kind::stash, player.id} : pile_in(event.fields);
  for (const Value& item : event.fields["items"].list()) {
    SeenItem seen = read_seen_item(item);
    loot::Item* held = find(seen, player, "given up");
    if (held == nullptr) return;
    if ((held->quantity -= seen.item.quantity) == 0) edit(player).erase(seen.id);
    edit(heir).emplace(seen.id, std::move(seen.item));
  }
  for (const auto& [id, item] : holding(player)) {
    findings_->broke(balance, fmt::format("{} x{} is missing from the `{}` of {}", label(id, item),
                                          item.quantity, event.kind, to_text(player)));
  }
}

void Ledger::vanish(const Value& items) {
  Holding present;
  for (auto& [holder, held] : holdings_) {
    if (holder.kind != Holder::Kind::stash) present.merge(held);
  }
  for (const Value& item : items.list()) {
    const SeenItem seen = read_seen_item(item);
    const auto found = present.extract(seen.id);
    if (!found || found.mapped().quantity != seen.item.quantity ||
        !unchanged(found.mapped(), seen.item)) {
      findings_->broke(balance, fmt::format("{} x{} vanishes at the end, but was not there so",
                                            label(seen.id, seen.item), seen.item.quantity));
    }
  }
  for (const auto& [id, item] : present) {
    findings_->broke(balance, fmt::format("{} is nowhere at the end of the run", label(id, item)));
  }
}

// The holder's instance, if they have it as it is seen, and at least that many.
loot::Item* Ledger::find(const SeenItem& seen, Holder holder, std::string_view doing) {
  const auto complain = [&](std::string_view property, const std::string& why) {
    findings_->broke(property, fmt::format("{} x{} is {}, but {} {}", label(seen.id, seen.item),
                                           seen.item.quantity, doing, to_text(holder), why));
    return nullptr;
  };
  Holding& held = edit(holder);
  const auto found = held.find(seen.id);
  if (found == held.end()) return complain("one_place", "does not have it");
  if (!unchanged(found->second, seen.item))
    return complain("rolls_never_change", "had it with other values");
  if (seen.item.quantity < 1 || seen.item.quantity > found->second.quantity) {
    return complain(balance, fmt::format("has {}", found->second.quantity));
  }
  return &found->second;
}

Ledger::Holding& Ledger::edit(Holder holder) {
  touched_.push_back(holder);
  return holdings_[holder];
}

int Ledger::stack_size(const loot::Item& item) const {
  const loot::ItemDef* definition = pack_.items.find(item.def_id);
  return definition != nullptr ? definition->stack : 1;
}

}  // namespace cairn
