#include <csignal>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/replay/record.hpp"
#include "recorder/live/server.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/game_info.hpp"
#include "sim/core/json.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit serve(Flags& flags, const Kits& kits) {
  RunChoice choice;
  ServerOptions server_options;
  double speed = 1;
  bool json = false;
  OutputOptions output(flags, "LOG");
  flags.one(
      "--listen", "HOST:PORT", "Default 127.0.0.1; port 0, the default, picks one",
      [&](const std::string& text) { server_options.address = parse_address(text, "--listen"); });
  flags.real("--speed", "X", "Tick this many times as fast", speed, 0.001);
  flags.whole("--ticks", "Stop after this many ticks", server_options.most_ticks, 1,
              limits::ticks_per_log);
  flags.whole("--players", "Wait for this many before the first tick", server_options.least_players,
              1, Host::most_players);
  TokenOptions token(flags);
  declare_seed(flags, choice.seed);
  declare_pack(flags, choice);
  SetupOptions setup(flags, kits);
  GamesOptions options(flags, kits, /*parallel=*/false, "--listen-for-game");
  declare_json(flags, json);
  flags.parse();
  if (output.path == "-") fail("-o: a live log needs a file");

  const LoadedGame game = load_game(options.games().kit(choice.game), choice.data);
  mention_warnings(game.kit(), game.pack(), choice.data);
  Header header =
      new_header(game, choice.seed.value_or(random_seed(game.info().seed_bits)), setup.setup());
  header.info.verbs.resize(own_verbs(header.info));  // No client may strike the game with a fault.
  header.run = fmt::format("{:016x}", random_seed(64));
  server_options.token = token.token();
  server_options.ticks_per_second =
      speed * 1e9 / static_cast<double>(std::max<std::int64_t>(game.info().tick_ns, 1));
  server_options.on_news = message;
  std::signal(SIGPIPE, SIG_IGN);  // The run must outlive whoever reads its messages.
  Server server(server_options);
  Session session(game.rules(), header.start());
  Host host(
      session.driver(), [&](std::span<const Action> actions) { session.step(actions); }, header,
      output.path, output.overwrite(),
      [](const std::string& error) {
        message(fmt::format("cairn: {}; the game goes on, but the log ends here", error));
      });
  const std::string address = to_text(server.address());
  const Value opening = Object{{"listening", address}, {"seed", to_value(header.seed)}};
  print_line(json ? to_json(opening)
                  : fmt::format("listening on {} seed={}", address, header.seed));
  flush_output();

  const ServerResult result = server.run(host);
  message(fmt::format("{}: {} after {}, {} late, with {}", output.path, result.stop,
                      counted(host.ticks(), "tick"), result.late_ticks,
                      counted(host.players_admitted(), "player")));
  const Value ending = Object{{"file", output.path},
                              {"stop", result.stop},
                              {"ticks", host.ticks()},
                              {"late_ticks", result.late_ticks},
                              {"players", host.players_admitted()},
                              {"log_is_whole", result.log_is_whole}};
  if (json) print_line(to_json(ending));
  return result.log_is_whole ? Exit::ok : Exit::cannot;
}

}  // namespace cairn::cli
