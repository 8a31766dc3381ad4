#include "games/cave/play/terminal_client.hpp"

#include "games/cave/play/screen.hpp"
#include "harness/kit/items.hpp"
#include "sim/core/text.hpp"

namespace cairn::cave {
namespace {

constexpr int key_wait_ms = 15;

Sight sight_in(const Value& picture) { return from_value<Sight>(picture, "the server's picture"); }

std::string farewell(const Sight& sight) {
  if (sight.self.status == Status::dead) return "You died. What you carried lies where you fell.";
  if (sight.self.status == Status::trapped) return "The cave closed with you inside.";
  if (sight.self.status != Status::extracted) return "You are out of the run, with nothing.";
  std::string text = fmt::format("You got out with {}:", counted(std::ssize(sight.stash), "item"));
  for (const Item& item : sight.stash) text += "\n  " + describe_item(to_value(item));
  return text;
}

}  // namespace

std::string play_in_terminal(ServerLink& client) {
  const Screen screen;
  Controls controls;
  Sight sight;
  std::optional<Tick> seen;
  for (bool open = true; open && !sight.over;) {
    open = client.receive(key_wait_ms);
    if (!client.last_tick()) continue;
    std::vector<Action> actions;
    if (std::exchange(seen, client.last_tick()) != client.last_tick()) {
      sight = sight_in(client.picture());
      controls.carry_on(sight, actions);
    }
    while (const auto key = Screen::next_key()) {
      open = open && key != 'q';
      controls.press(*key, sight, actions);
    }
    for (const Action& action : actions) client.send(action);
    Screen::draw(sight, controls);
  }
  return farewell(sight);
}

}  // namespace cairn::cave
