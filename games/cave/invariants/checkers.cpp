#include "games/cave/invariants/checkers.hpp"

#include "games/cave/format/drops.hpp"
#include "games/cave/invariants/audit.hpp"

namespace cairn::cave {
namespace {

// Holds the state against the one before, the tick's actions and the ledger.
class StateChecker final : public Checker {
 public:
  StateChecker(const CaveRun& run, const Ledger& ledger) : ledger_(ledger) {
    before_.source_levels = source_levels(run.cave());
    for (const Enemy& enemy : run.state().enemies)
      before_.enemies.push_back({enemy.position, enemy.health});
  }

  void check(const Step& step, Findings& findings) override {
    const auto& run = static_cast<const CaveRun&>(step.run);
    const Audit audit{step, run.world(), run.cave(), run.state(), ledger_, before_, findings};
    if (findings.violation) return;
    check_actions(audit);
    if (!step.events.list().empty()) {
      check_sources(audit);
      check_reach(audit);
    }
    check_piles(audit);
    for (const Player& player : run.state().players) check_player(audit, player);
    check_enemies(audit);
  }

  std::vector<std::string> situations() const override {
    return {"unique_dropped",
            "unique_kept_from_dropping_twice",
            "item_with_four_affixes",
            "boosted_drop",
            "contested_pickup",
            "partial_pickup",
            "stack_topped_up",
            "pickup_refused_by_full_bag",
            "pickup_refused_by_distance",
            "death_bag_looted",
            "death_on_the_exit",
            "death_in_last_tick_of_extraction",
            "death_and_leave_in_one_tick",
            "action_after_outcome",
            "player_killed_by_player",
            "extraction",
            "extraction_interrupted",
            "trapped_at_the_end",
            "loadout_brought",
            "healed_by_use",
            "maximum_health_raised_while_hurt",
            "health_cut_by_lower_maximum",
            "speed_cap_met",
            "enemy_killed_away_from_home",
            "enemy_healed_at_home"};
  }

 private:
  void check_player(const Audit& audit, const Player& player) {
    PlayerBefore* was = before_.player(number_of(player));
    if (was == nullptr)
      return audit.broke("one_outcome", "player {} is there without a join", number_of(player));
    const bool regeared = player.gear.hash() != was->gear_hash;
    const Abilities due = regeared ? add_up(*player.gear) : was->due;
    if (regeared || !ledger_.touched().empty()) check_gear(audit, player, due);
    check_health(audit, player, *was, due);
    check_body(audit, player, *was, due);
    check_outcome(audit, player, *was, due);
    was->status = player.status;
    was->position = player.position;
    was->health = player.health;
    was->gear_hash = player.gear.hash();
    was->due = due;
    was->bag_size = player.gear->bag.size();
  }

  const Ledger& ledger_;
  Before before_;
};

}  // namespace

Checkers make_checkers(const Run& run) {
  const auto& cave_run = dynamic_cast<const CaveRun&>(run);
  auto ledger = std::make_unique<Ledger>(cave_run.world().loot);
  auto state = std::make_unique<StateChecker>(cave_run, *ledger);
  Checkers checkers;
  checkers.push_back(std::make_unique<DropChecker>(cave_run.world()));
  checkers.push_back(std::move(ledger));
  checkers.push_back(std::move(state));
  return checkers;
}

}  // namespace cairn::cave
