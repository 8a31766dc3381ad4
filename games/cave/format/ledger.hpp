// Follows every item through the loot events: nothing is made, lost or changed on the way.
#pragma once

#include <set>

#include "games/cave/format/seen_item.hpp"
#include "harness/kit/checker.hpp"
#include "sim/loot/pack.hpp"

namespace cairn {

struct Holder {
  enum class Kind { pile, player, stash };

  Kind kind;
  std::int64_t id;

  bool operator<(const Holder& other) const {
    return std::pair(kind, id) < std::pair(other.kind, other.id);
  }
};

std::string to_text(Holder holder);

class Ledger final : public Checker {
 public:
  using Holding = std::map<std::int64_t, loot::Item>;  // By instance id.

  explicit Ledger(const loot::Pack& pack) : pack_(pack) {}

  // A loot event of the game's own, which may move items in unknown ways; or empty.
  static std::string foreign_kind(const GameInfo& info);

  void check(const Step& step, Findings& findings) override;

  const Holding& holding(Holder holder) const;
  // Whose holdings the last tick changed.
  const std::vector<Holder>& touched() const { return touched_; }

 private:
  void enter(const Event& event);
  void make(const Value& item, Holder holder);
  void pick_up(const Value& pickup, Holder player);
  int top_up(const Value& into, const SeenItem& taken, Holder player);
  void spend(const Event& event, Holder player);
  void hand_over(const Event& event, Holder player);
  void vanish(const Value& items);
  loot::Item* find(const SeenItem& seen, Holder holder, std::string_view doing);
  Holding& edit(Holder holder);
  int stack_size(const loot::Item& item) const;

  const loot::Pack& pack_;
  Findings* findings_ = nullptr;
  std::map<Holder, Holding> holdings_;
  std::vector<Holder> touched_;
  std::set<std::int64_t> ids_used_;
  std::map<std::int64_t, std::string> outcomes_;  // By player.
};

}  // namespace cairn
