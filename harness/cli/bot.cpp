#include <future>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/live/clients.hpp"
#include "recorder/log/seed.hpp"
#include "sim/core/error.hpp"

namespace cairn::cli {

Exit bot(Flags& flags, const Kits& kits) {
  int count = 1;
  std::optional<Seed> given_seed;
  bool json = false;
  ClientOptions options(flags);
  flags.whole("--count", "How many bots (default 1)", count, 1, 255);
  declare_seed(flags, given_seed, "--seed", "Of the bots' own whims, not of the run");
  declare_json(flags, json);
  flags.parse();

  const Seed seed = given_or_random(given_seed, 64);
  const ClientSetup setup = options.setup();
  const Interruption interruption;
  std::vector<std::future<Value>> bots;
  bots.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) {
    bots.push_back(std::async(std::launch::async, [&, i] {
      return play_as_bot(setup, kits, derive_seed(seed, static_cast<std::uint64_t>(i)));
    }));
  }
  Exit exit = Exit::ok;
  List results;
  for (std::future<Value>& each : bots) {
    try {
      const Value& result = results.emplace_back(each.get());
      if (!json)
        print_line(fmt::format("player {}: {} at tick {}", result["player"].integer(),
                               result["outcome"].text(), result["last_tick"].integer()));
    } catch (const Error& error) {
      message(fmt::format("cairn: {}", error.what()));
      exit = Exit::cannot;
    }
  }
  if (json) print_json(Object{{"seed", to_value(seed)}, {"bots", results}});
  return exit;
}

}  // namespace cairn::cli
