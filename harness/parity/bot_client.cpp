#include "harness/parity/bot_client.hpp"

#include "recorder/io/cleanup.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

const Extras& extras_for(const Client& client, const Kits& kits) {
  const std::string& game = client.welcome().info.game;
  const Kit* kit = find_by(kits, &Kit::name, game);
  if (kit == nullptr || !extras_of(*kit).client_bot)
    fail("the server hosts {}, for which cairn has no client", quote(game));
  return extras_of(*kit);
}

void play_as_bot(Client& client, const ClientBot& bot) {
  constexpr int wait_ms = 100;
  std::optional<Tick> seen;
  std::vector<Action> actions;
  while (client.receive(wait_ms) && !client.picture()["over"].flag() && !Interruption::asked()) {
    if (std::exchange(seen, client.last_tick()) == client.last_tick()) continue;
    actions.clear();
    bot(client.picture(), actions);
    for (const Action& action : actions) client.send(action);
  }
}

}  // namespace cairn
