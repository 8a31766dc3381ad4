// Each player has one outcome, with its event, and extracts only after the full wait on the exit.
#include "games/cave/invariants/audit.hpp"

namespace cairn::cave {
namespace {

Status status_by_events(const Audit& audit, const Player& player, Status before) {
  if (before != Status::inside) return before;
  for (const Event& event : audit.step.events.list()) {
    if (event.kind == "end") return Status::trapped;
    if (event.fields["player"].integer() != number_of(player)) continue;
    if (event.kind == "death") return Status::dead;
    if (event.kind == "leave") return Status::left;
    if (event.kind == "extract") return Status::extracted;
  }
  return Status::inside;
}

// The wait is that of the gear worn at the moment, which an extraction has taken off since.
int least_wait(const Audit& audit, const Player& player, const PlayerBefore& was) {
  const bool acted =
      std::any_of(audit.step.actions.begin(), audit.step.actions.end(), [&](const Action& action) {
        return names(action.player, player.id) && static_cast<Do>(action.verb) != Do::move;
      });
  return acted ? 1 : was.due.extract_ticks;
}

void note_death(const Audit& audit, const Player& player, const PlayerBefore& was) {
  if (was.exit_ticks > 0) audit.findings.reached("death_on_the_exit");
  if (was.exit_ticks + 1 == was.due.extract_ticks)
    audit.findings.reached("death_in_last_tick_of_extraction");
  for (std::size_t i = 0; i < audit.step.actions.size(); ++i) {
    const Action& action = audit.step.actions[i];
    if (static_cast<Do>(action.verb) == Do::attack && names(action.numbers[1], player.id) &&
        audit.step.accepted(i)) {
      return audit.findings.reached("player_killed_by_player");
    }
  }
}

}  // namespace

void check_outcome(const Audit& audit, const Player& player, PlayerBefore& was,
                   const Abilities& due) {
  const int number = number_of(player);
  if (const Status told = status_by_events(audit, player, was.status); player.status != told) {
    audit.broke("one_outcome", "player {} is {}, but by the events {}", number,
                name_of(player.status), name_of(told));
  }
  if (was.status != Status::inside) return;
  const int waited = audit.cave.grid.is_exit(tile_of(player.position)) ? was.exit_ticks + 1 : 0;
  if (player.status == Status::inside) {
    if (waited >= due.extract_ticks)
      audit.broke("extraction_wait", "player {} has waited {} ticks, and stays", number, waited);
    if (waited < was.exit_ticks) audit.findings.reached("extraction_interrupted");
  } else if (player.status == Status::extracted) {
    if (waited < least_wait(audit, player, was))
      audit.broke("extraction_wait", "player {} extracts after {} ticks on the exit", number,
                  waited);
    if (player.health < 1) audit.broke("one_outcome", "player {} extracts with no health", number);
    audit.findings.reached("extraction");
  } else if (player.status == Status::dead) {
    note_death(audit, player, was);
  } else if (player.status == Status::trapped) {
    audit.findings.reached("trapped_at_the_end");
  }
  was.exit_ticks = waited;
}

}  // namespace cairn::cave
