#include "harness/run/loaded_game.hpp"
#include "harness/run/session.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {

namespace {

class WatchedBots final : public Actor {
 public:
  explicit WatchedBots(std::unique_ptr<Actor> bots) : bots_(std::move(bots)) {}

  bool act(Tick tick, const Run& run, const Events& last, std::vector<Action>& actions) override {
    return in_game(tick, [&] { return !run.finished() && bots_->act(tick, run, last, actions); });
  }

 private:
  std::unique_ptr<Actor> bots_;
};

}  // namespace

LoadedGame::LoadedGame(const Kit& kit, Files pack, const std::string& folder)
    : kit_(&kit), pack_(std::make_shared<const Files>(std::move(pack))) {
  Problems problems(folder);
  rules_ = kit.load(*pack_, problems);
  problems.throw_errors();
  info_ = std::make_shared<const GameInfo>(
      with_fault_verbs(with_goods_events(rules_->info(), rules_->bookkeeping()), rules_->edge()));
  check_game_info(info(), kit.name);
  if (kit.item_invariants && format_of(kit).checks_for)
    format_checks_ = format_of(kit).checks_for(rules_->info(), *pack_);
}

std::unique_ptr<Actor> LoadedGame::bots(Seed seed, int players) const {
  if (!kit_->bots) return nullptr;
  return std::make_unique<WatchedBots>(in_game(
      0, [&] { return kit_->bots(seed, players); }, Activity::starting));
}

const LootFormat& format_of(const Kit& kit) {
  static const LootFormat none;
  return kit.format != nullptr ? *kit.format : none;
}

Value with_defaults(const Kit& kit, Value setup) {
  for (const Member& usual : kit.setup.members()) {
    if (setup.find(usual.key) == nullptr) setup.set(usual.key, usual.value);
  }
  return setup;
}

Value setup_members(const Kit& kit, const Value& setup) {
  Value members;
  for (const SetupFlag& flag : format_of(kit).flags) members.set(flag.key, setup[flag.key]);
  members.set("setup", setup);
  return members;
}

CheckerSet::CheckerSet(const LoadedGame& game, const Run& run) {
  if (game.kit().checkers)
    checkers_ = in_game(
        0, [&] { return game.kit().checkers(run); }, Activity::starting);
  if (game.format_checks().make) {
    for (auto& checker : game.format_checks().make()) checkers_.push_back(std::move(checker));
  }
  for (const auto& checker : checkers_) {
    for (std::string& situation : checker->situations()) findings_.situations[std::move(situation)];
  }
}

void CheckerSet::check(const Step& step) {
  if (findings_.violation) return;
  findings_.tick = step.tick;
  in_game(step.tick, [&] {
    for (const auto& checker : checkers_) checker->check(step, findings_);
  });
}

void CheckerSet::restart(const LoadedGame& game, const Run& run) {
  checkers_.clear();
  if (game.kit().checkers)
    checkers_ = in_game(findings_.tick, [&] { return game.kit().checkers(run); });
}

bool CheckerSet::any_in_force() const {
  return std::any_of(checkers_.begin(), checkers_.end(), std::mem_fn(&Checker::is_in_force));
}

std::vector<Skip> CheckerSet::skipped() const {
  std::vector<Skip> all;
  for (const auto& checker : checkers_) {
    for (Skip& skip : checker->skipped()) all.push_back(std::move(skip));
  }
  return all;
}

}  // namespace cairn
