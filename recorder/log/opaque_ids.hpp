// Games may use random ids, such as UUIDs. Logs hold numbers instead, given by first appearance
// in a loot event, so that two runs of one seed can be compared.
#pragma once

#include <map>

#include "sim/core/game.hpp"
#include "sim/core/goods.hpp"

namespace cairn {

class OpaqueIds {
 public:
  explicit OpaqueIds(const GameInfo& info) : info_(info) {}

  // Replaces the ids in an event by numbers, and drops the fields that the game wants ignored.
  // Only a loot event can give an id its number; until then it is -1.
  void number(Event& event);
  // The same for goods. New ids are numbered by who holds what, whatever the order of the lists.
  void number(Holdings& holdings, std::vector<LedgerEntry>& ledger);
  // The same for the id arguments of an action in JSON form.
  void number_arguments(Value& action) const;
  // The other way. False if a number has not been given to any id yet.
  bool reveal_arguments(Value& action) const;
  // For an observation.
  void number_known(Value& tree) const;

  const List& ids() const { return ids_; }
  void restore(const List& ids);

 private:
  template <class Visit>
  void each_id(Value& tree, const Visit& visit) const;
  template <class Visit>
  void each_id_argument(Value& action, const Visit& visit) const;
  void number(Goods& goods, bool learning);
  Value number_of(const Value& id) const;
  void learn(const Value& id);

  const GameInfo& info_;
  List ids_;
  std::map<std::string, std::int64_t> numbers_;
};

}  // namespace cairn
