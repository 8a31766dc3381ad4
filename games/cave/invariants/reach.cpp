// No pickup from beyond 48 px. Actions come first in a tick, so all stand where the last left them.
#include "games/cave/invariants/audit.hpp"

namespace cairn::cave {
namespace {

// A pile may be made and emptied within one tick, so its place is worked out from its event.
std::optional<Point> place_of_new_pile(const Audit& audit, const Event& event) {
  if (event.kind != "drop") {
    const PlayerBefore* player = audit.before.player(event.fields["player"].integer());
    return player != nullptr ? std::optional(player->position) : std::nullopt;
  }
  const auto place = static_cast<std::size_t>(event.fields["source_id"].integer() - 1);
  if (audit.world.chests.find(event.fields["source"].text()) != nullptr) {
    return place < audit.cave.chests.size()
               ? std::optional(centre_of(audit.cave.chests[place].tile))
               : std::nullopt;
  }
  return place < audit.before.enemies.size() ? std::optional(audit.before.enemies[place].position)
                                             : std::nullopt;
}

void check_pickup(const Audit& audit, std::int64_t number, std::int64_t pile_id) {
  const PlayerBefore* player = audit.before.player(number);
  const auto pile = audit.before.piles.find(pile_id);
  if (player == nullptr || pile == audit.before.piles.end() ||
      !within(player->position, pile->second.position, 48'000)) {
    return audit.broke("pickup_reach", "player {} takes from pile {}, which is not within 48 px",
                       number, pile_id);
  }
  if (pile->second.death_bag) audit.findings.reached("death_bag_looted");
}

}  // namespace

void check_reach(const Audit& audit) {
  for (const Event& event : audit.step.events.list()) {
    const std::int64_t pile = event.fields["pile"].integer();
    if (pile == 0) continue;
    if (event.kind == "pickup") {
      check_pickup(audit, event.fields["player"].integer(), pile);
    } else if (const auto place = place_of_new_pile(audit, event)) {
      audit.before.piles.emplace(pile, PileBefore{*place, 0, event.kind == "death"});
    }
  }
}

}  // namespace cairn::cave
