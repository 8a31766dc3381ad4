// Do the drops in a corpus fit the packs in its logs? It runs no sim.
#pragma once

#include "harness/checks/registry.hpp"
#include "harness/goods/stated_odds.hpp"
#include "harness/odds/exact.hpp"
#include "harness/odds/statistics.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

// A log holds no trace of a drop that gave nothing, so all odds here are given that something fell.
class ObservedDrops {
 public:
  explicit ObservedDrops(const Kits& kits) : kits_(kits) {}

  // Throws Error.
  void read(LogReader& log);

  const std::map<std::string, std::int64_t>& drops_by_source() const { return drops_; }
  std::int64_t drops_too_large() const { return too_large_; }
  OddsFit fit() const;
  // Of the ledger's tables, for each game's stated odds in turn.
  std::vector<SeenRate> rates() const;
  std::int64_t repeated_seeds() const { return repeated_seeds_; }
  Checks checks() const;

 private:
  struct Expectation {
    std::shared_ptr<const Model> model;
    std::optional<ExactOdds> odds;
  };

  void use_pack(const Header& header);
  void count_drop(std::span<const Event> events, const Value& setup, Uniques& gone);
  const Expectation& expectation(const std::string& table, const Conditions& conditions,
                                 const Uniques& gone);

  const Kits& kits_;
  Files pack_;
  std::unique_ptr<LootTables> tables_;
  std::map<std::string, std::shared_ptr<const Model>> models_;
  std::map<std::tuple<const Model*, std::string, Uniques>, Expectation> expectations_;
  std::map<std::string, std::int64_t> drops_;
  std::int64_t too_large_ = 0;
  std::map<std::string, Trials> trials_;
  Checks checks_;
  std::map<std::pair<std::string, StatedOdds>, TableCounts> ledger_tables_;  // By game and odds.
  // Logs of one seed share their draws. So of all but the first, only the impossible counts.
  std::set<std::pair<std::string, Seed>> seeds_;
  bool has_left_out_conditions_ = false;
  bool seed_is_new_ = true;
  std::int64_t repeated_seeds_ = 0;
};

}  // namespace cairn
