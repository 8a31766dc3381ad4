#include "games/cave/play/controls.hpp"

#include <algorithm>

namespace cairn::cave {
namespace {

const Body* within_reach(const std::vector<Body>& bodies, Point from) {
  const auto found = std::find_if(bodies.begin(), bodies.end(), [&](const Body& body) {
    return within(from, body.position, attack_reach);
  });
  return found != bodies.end() ? &*found : nullptr;
}

}  // namespace

std::vector<Belonging> belongings(const Sight& sight) {
  std::vector<Belonging> all;
  for (const auto& [slot, item] : sight.equipment) all.push_back({&item, slot});
  for (const Item& item : sight.bag) all.push_back({&item, {}});
  return all;
}

void Controls::press(char key, const Sight& sight, std::vector<Action>& actions) {
  const PlayerId self = sight.self.player;
  const std::size_t count = std::max<std::size_t>(belongings(sight).size(), 1);
  if (key == 'a' || key == 'd') step(key == 'a' ? -1 : 1, 0, sight);
  if (key == 'w' || key == 's') step(0, key == 'w' ? -1 : 1, sight);
  if (key == 'j' || key == 'k') selected_ = (selected_ + (key == 'j' ? 1 : count - 1)) % count;
  if (key == 'f') fights_back_ = !fights_back_;
  if (key == ' ') actions.push_back(make_action(self, Do::attack));
  if (key == 'e') actions.push_back(make_action(self, Do::interact));
  if (const Body* victim = within_reach(sight.players, sight.self.position);
      key == 'v' && victim != nullptr) {
    actions.push_back(make_action(self, Do::attack, 0, victim->id));
  }
  if (key == 'u' || key == 'x') handle_item(key, sight, actions);
}

void Controls::carry_on(const Sight& sight, std::vector<Action>& actions) {
  if (grid_.width() == 0) grid_ = Grid(sight.map);
  const Self& self = sight.self;
  selected_ = std::min(selected_, std::max<std::size_t>(belongings(sight).size(), 1) - 1);
  const Point direction = goal_ ? walker_.direction(grid_, self.position, *goal_) : Point{};
  if (direction == Point{}) goal_.reset();
  if (direction != std::exchange(direction_, direction))
    actions.push_back(make_action(self.player, Do::move, direction.x, direction.y));
  if (fights_back_ && self.cooldown_ticks == 0 &&
      within_reach(sight.enemies, self.position) != nullptr) {
    actions.push_back(make_action(self.player, Do::attack));
  }
}

void Controls::step(int columns, int rows, const Sight& sight) {
  const Tile here = tile_of(sight.self.position);
  const Tile next{here.column + columns, here.row + rows};
  if (!grid_.is_wall(next)) goal_ = centre_of(next);
}

void Controls::handle_item(char key, const Sight& sight, std::vector<Action>& actions) const {
  const std::vector<Belonging> all = belongings(sight);
  if (selected_ >= all.size()) return;
  const auto [item, worn_on] = all[selected_];
  const auto slot = sight.slots.find(item->def_id);
  const bool gear = slot != sight.slots.end() && is_gear(slot->second);
  if (worn_on) {
    actions.push_back(make_action(sight.self.player, Do::unequip));
    actions.back().set_text(0, std::string(name_of(*worn_on)));
  }
  if (key == 'x' || !worn_on)
    actions.push_back(make_action(sight.self.player,
                                  key == 'x' ? Do::discard
                                  : gear     ? Do::equip
                                             : Do::use,
                                  item->instance_id));
}

}  // namespace cairn::cave
