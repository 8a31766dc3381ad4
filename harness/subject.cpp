#include "harness/subject.hpp"

#include "harness/invariants/drops.hpp"
#include "harness/invariants/ledger.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {
namespace {

bool has_item_rules(const Kit& kit, const GameInfo& info, const Files& pack) {
  return kit.item_invariants && contains(info.loot_events, "drop") && pack.contains("items.json") &&
         pack.contains("tables.json");
}

}  // namespace

Subject::Subject(const Kit& kit, Files pack, const std::string& folder)
    : kit_(&kit), pack_(std::make_shared<const Files>(std::move(pack))) {
  Problems problems(folder);
  game_ = kit.load(*pack_, problems);
  problems.throw_errors();
  check_game_info(info(), kit.name);
  if (!has_item_rules(kit, info(), *pack_)) return;
  // An outside game may have files of these names in a format of its own.
  try {
    cave::World world = cave::read_world(*pack_, problems);
    problems.throw_errors();
    item_rules_ = std::make_shared<const cave::World>(std::move(world));
  } catch (const Error& error) {
    item_rules_error_ = error.what();
  }
}

Checkers Subject::checkers(const Run& run) const {
  Checkers checkers = kit_->checkers ? kit_->checkers(run) : Checkers();
  if (item_rules_) {
    checkers.push_back(std::make_unique<DropChecker>(*item_rules_));
    if (Ledger::can_follow(info())) checkers.push_back(std::make_unique<Ledger>(item_rules_->loot));
  }
  return checkers;
}

Problems check_pack(const Kit& kit, const Files& pack, const std::string& folder) {
  Problems problems(folder);
  try {
    kit.load(pack, problems);
  } catch (const Error&) {
    if (problems.errors().empty()) throw;  // Otherwise it stopped at too many of them.
  }
  return problems;
}

Referee::Referee(const Subject& subject, const Run& run) : checkers_(subject.checkers(run)) {
  for (const auto& checker : checkers_) {
    for (std::string& situation : checker->situations()) findings_.situations[std::move(situation)];
  }
}

void Referee::check(const Step& step) {
  if (findings_.violation) return;
  findings_.tick = step.tick;
  for (const auto& checker : checkers_) checker->check(step, findings_);
}

}  // namespace cairn
