#include "harness/live/clients.hpp"
#include "recorder/io/files.hpp"
#include "recorder/live/view_writer.hpp"
#include "sim/core/find.hpp"
#include "sim/core/text.hpp"

namespace cairn {

namespace {

class Connected final : public ServerLink {
 public:
  explicit Connected(const ClientSetup& setup) : client_(setup.address, setup.token) {
    if (!setup.views.empty()) view_.emplace(client_, setup.views);
  }
  ~Connected() noexcept override = default;

  bool receive(int wait_ms) override { return client_.receive(wait_ms) && !Interruption::asked(); }
  std::optional<Tick> last_tick() const override { return client_.last_tick(); }
  const Value& picture() const override { return client_.picture(); }
  void send(const Action& action) override { client_.send(action); }

  std::uint32_t player() const { return client_.welcome().player; }

  // That part of the kit of the game that the server hosts.
  template <class Part>
  const Part& client_in(const Kits& kits, Part Kit::*part) const {
    const std::string& game = client_.welcome().info.game;
    const Kit* kit = find_by(kits, &Kit::name, game);
    if (kit == nullptr || !(kit->*part))
      fail("the server hosts {}, for which cairn has no client", quote(game));
    return kit->*part;
  }

  void finish() {
    if (view_) view_->finish();
  }

 private:
  Client client_;
  std::optional<ViewWriter> view_;
};

}  // namespace

std::string read_token(const std::string& file) {
  constexpr std::size_t most_bytes = 1'024;
  const char* const from_environment = std::getenv("CAIRN_TOKEN");
  if (file.empty()) return from_environment != nullptr ? from_environment : "";
  std::string token(trim(without_bom(read_text_file(file, most_bytes))));
  if (token.empty()) fail("{}: the token is empty", file);
  return token;
}

Value play_as_bot(const ClientSetup& setup, const Kits& kits, Seed seed) {
  constexpr int wait_ms = 100;
  Connected server(setup);
  const ClientBot bot = server.client_in(kits, &Kit::client_bot)(seed);
  const Value& picture = server.picture();
  for (std::optional<Tick> seen; server.receive(wait_ms) && !picture["over"].flag();) {
    if (std::exchange(seen, server.last_tick()) == server.last_tick()) continue;
    std::vector<Action> actions;
    bot(picture, actions);
    for (const Action& action : actions) server.send(action);
  }
  server.finish();
  return Object{{"player", server.player()},
                {"outcome", picture["over"].flag() ? picture["self"]["status"] : "disconnected"},
                {"last_tick", to_value(server.last_tick())}};
}

std::string play_in_terminal(const ClientSetup& setup, const Kits& kits) {
  Connected server(setup);
  std::string farewell = server.client_in(kits, &Kit::terminal_client)(server);
  server.finish();
  return farewell;
}

}  // namespace cairn
