#include <csignal>

#include "harness/cli/commands.hpp"
#include "recorder/live/server.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/limits.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit serve(Flags& flags, const Kits& kits) {
  RunChoice choice;
  ServerOptions server_options;
  double speed = 1;
  OutputOptions output(flags, "LOG");
  flags.one(
      "--listen", "HOST:PORT", "Default 127.0.0.1; port 0, the default, picks one",
      [&](const std::string& text) { server_options.address = parse_address(text, "--listen"); });
  flags.real("--speed", "X", "Tick this many times as fast", speed, 0.001);
  flags.whole("--ticks", "Stop after this many ticks", server_options.most_ticks, 1,
              limits::ticks_per_log);
  TokenOptions token(flags);
  declare_seed(flags, choice.seed);
  declare_pack(flags, choice);
  SetupOptions setup(flags);
  GamesOptions options(flags, kits);
  flags.parse();
  if (output.path == "-") fail("-o: a live log needs a file");

  const Subject subject = load_subject(options.games().kit(choice.game), choice.data);
  mention_warnings(subject.kit(), subject.pack(), choice.data);
  Header header = new_header(subject, choice.seed.value_or(random_seed(subject.info().seed_bits)),
                             setup.setup());
  header.run = fmt::format("{:016x}", random_seed(64));
  server_options.token = token.token();
  server_options.ticks_per_second =
      speed * 1e9 / static_cast<double>(std::max<std::int64_t>(subject.info().tick_ns, 1));
  server_options.on_news = message;
  std::signal(SIGPIPE, SIG_IGN);  // The run must outlive whoever reads its messages.
  Server server(server_options);
  Host host(subject.game(), header, output.path, output.overwrite(), [](const std::string& error) {
    message(fmt::format("cairn: {}; the game goes on, but the log ends here", error));
  });
  print_line(fmt::format("listening on {} seed={}", to_text(server.address()), header.seed));
  flush_output();

  const ServerResult result = server.run(host);
  message(fmt::format("{}: {} after {}, {} late, with {}", output.path, result.stop,
                      counted(host.ticks(), "tick"), result.late_ticks,
                      counted(host.players_admitted(), "player")));
  return result.log_is_whole ? Exit::ok : Exit::cannot;
}

}  // namespace cairn::cli
