#include "games/cave/bot.hpp"

#include <algorithm>

namespace cairn::cave {
namespace {

constexpr Tick minute = Tick{60} * ticks_per_second;
constexpr int chasing_reach = 200 * pixel;

int worth(const Item& item) {
  using loot::Stat;
  return 4 * stat_of(item, Stat::damage) + 3 * stat_of(item, Stat::armor) +
         stat_of(item, Stat::max_health) + stat_of(item, Stat::attack_speed) +
         stat_of(item, Stat::move_speed) + stat_of(item, Stat::heal) +
         10 * static_cast<int>(item.rarity);
}

bool is_hurt(const Self& self) { return self.health * 2 < self.abilities.max_health; }

}  // namespace

Bot::Bot(Seed seed)
    : dice_(Pcg::seeded(seed)),
      leaves_at_(minute + below(3 * minute)),
      turns_at_(below(12 * minute)) {}

void Bot::play(const Sight& sight, std::vector<Action>& actions) {
  if (sight.over) return;
  if (age_++ == 0) grid_ = Grid(sight.map);
  std::optional<Action> chore = strike(sight);
  if (!chore && below(3) == 0) chore = tend_gear(sight);
  if (!chore && below(3) == 0) chore = loot(sight);
  if (chore) actions.push_back(*chore);

  const Point direction = walker_.direction(grid_, sight.self.position, choose_goal(sight));
  if (direction == std::exchange(direction_, direction)) return;
  actions.push_back(make_action(sight.self.player, Do::move, direction.x, direction.y));
}

std::optional<Action> Bot::tend_gear(const Sight& sight) {
  for (const Item& item : sight.bag) {
    const auto slot = sight.slots.find(item.def_id);
    if (slot == sight.slots.end()) continue;
    if (slot->second == loot::Slot::consumable && is_hurt(sight.self))
      return make_action(sight.self.player, Do::use, item.instance_id);
    const auto worn = sight.equipment.find(slot->second);
    if (is_gear(slot->second) &&
        (worn == sight.equipment.end() || worth(item) > worth(worn->second))) {
      return make_action(sight.self.player, Do::equip, item.instance_id);
    }
  }
  if (sight.bag.size() < bag_slots || below(20) != 0) return std::nullopt;
  const auto least =
      std::min_element(sight.bag.begin(), sight.bag.end(),
                       [](const Item& a, const Item& b) { return worth(a) < worth(b); });
  return make_action(sight.self.player, Do::discard, least->instance_id);
}

std::optional<Action> Bot::loot(const Sight& sight) {
  for (const OpenPile& pile : sight.piles) {
    if (searched_.insert(pile.pile).second)
      return make_action(sight.self.player, Do::interact, pile.pile);
  }
  return std::nullopt;
}

std::optional<Action> Bot::strike(const Sight& sight) const {
  const Self& self = sight.self;
  if (self.cooldown_ticks > 0) return std::nullopt;
  if (const Body* enemy = nearest(sight.enemies, self.position, attack_reach))
    return make_action(self.player, Do::attack, enemy->id);
  const Body* victim =
      age_ > turns_at_ ? nearest(sight.players, self.position, attack_reach) : nullptr;
  return victim != nullptr ? std::optional(make_action(self.player, Do::attack, 0, victim->id))
                           : std::nullopt;
}

Point Bot::choose_goal(const Sight& sight) {
  const Point here = sight.self.position;
  const bool spent = sight.self.health * 4 < sight.self.abilities.max_health;
  if (!exit_ && (age_ > leaves_at_ || sight.ticks_left < minute / 2 || spent))
    exit_ = nearest_exit(grid_, here);
  if (exit_) return *exit_;

  const Body* prey = nearest(sight.enemies, here, chasing_reach);
  if (prey == nullptr && age_ > turns_at_) prey = nearest(sight.players, here, chasing_reach);
  if (prey != nullptr)
    return within(here, prey->position, attack_reach * 3 / 4) ? here : prey->position;

  for (const PileMark& mark : sight.marks) {
    const bool fresh = !mark.empty && !searched_.contains(mark.pile);
    if (fresh && within(here, mark.position, chasing_reach) && grid_.in_sight(here, mark.position))
      errand_ = mark.position;
  }
  if (!errand_ || (within(here, *errand_, pickup_reach / 2) && below(4) == 0) || below(400) == 0)
    errand_ = choose_errand(sight);
  return *errand_;
}

// Something that is still to be looted, or else a stroll.
Point Bot::choose_errand(const Sight& sight) {
  if (!sight.marks.empty()) {
    const PileMark& mark = dice_.one_of(sight.marks);
    if (!mark.empty && !searched_.contains(mark.pile)) return mark.position;
  }
  const Tile here = tile_of(sight.self.position);
  const int column = here.column + below(9) - 4;
  const int row = here.row + below(9) - 4;
  return centre_of(grid_.is_wall({column, row}) ? here : Tile{column, row});
}

const Body* Bot::nearest(const std::vector<Body>& bodies, Point from, int reach) const {
  const Body* best = nullptr;
  for (const Body& body : bodies) {
    if (!within(from, body.position, reach) || !grid_.in_sight(from, body.position)) continue;
    if (best == nullptr ||
        squared_distance(from, body.position) < squared_distance(from, best->position))
      best = &body;
  }
  return best;
}

}  // namespace cairn::cave
