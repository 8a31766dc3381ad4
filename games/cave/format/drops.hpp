// What must hold of every `drop`, judged from the pack and the loot events alone.
#pragma once

#include <set>

#include "games/cave/format/seen_item.hpp"
#include "harness/kit/checker.hpp"
#include "sim/cave/world.hpp"

namespace cairn {

class DropChecker final : public Checker {
 public:
  explicit DropChecker(const cave::World& world) : world_(world) {}

  void check(const Step& step, Findings& findings) override;
  std::vector<Skip> skipped() const override;

 private:
  // The items that a table can give, by place in the pack, with the quantities that it can give.
  using Yield = std::map<std::size_t, std::vector<Range>>;

  void check_item(const Value& drop, const SeenItem& seen, Findings& findings);
  void check_table(const Value& drop, const SeenItem& seen, std::size_t definition,
                   Findings& findings);
  void check_source(const Value& drop, Findings& findings);
  const Yield& yield_of(std::size_t table);

  const cave::World& world_;
  std::map<std::size_t, Yield> yields_;
  std::set<std::size_t> uniques_;
  bool met_unknown_source_ = false;
  bool met_drop_without_boost_ = false;
  bool met_source_without_id_ = false;
  // Source kind and id -> the tick and the pile of its drop.
  std::map<std::pair<std::string, std::int64_t>, std::pair<Tick, std::int64_t>> sources_;
};

}  // namespace cairn
