// Live runs: what recording costs a tick, and whether a crowd makes the server late.
#include "harness/replay/record.hpp"
#include "recorder/live/wire.hpp"
#include "recorder/log/live_log.hpp"
#include "sim/core/text.hpp"
#include "tests/bench/measure.hpp"
#include "tests/support/shell.hpp"
#include "tests/support/sockets.hpp"
#include "tests/support/standard_run.hpp"

namespace cairn::bench {
namespace {

void recording_row() {
  const test::Shell shell;
  const LoadedGame game = test::standard_game({});
  const Header header = new_header(game, 1, Object{});
  const auto players = test::standard_players({});
  Driver driver(game.rules(), header.start());
  LiveLog log(shell.path("live.cairn"), Overwrite::no, header,
              [](const std::string& /*error*/) { std::abort(); });
  std::vector<double> costs;
  for (TickRecord tick; tick.tick < 12'000; tick = {tick.tick + 1}) {
    std::this_thread::sleep_for(
        std::chrono::microseconds(500));  // So that syncs fall among the ticks.
    players->act(tick.tick, driver.run(), driver.events(), tick.actions);
    const double before = seconds_for([&] { log.write_ahead(tick); });
    driver.step(tick.actions);
    costs.push_back(before + seconds_for([&] {
                      driver.answer(tick, header);
                      log.append(tick);
                      log.flush();
                    }));
  }
  const double cost = quantile(costs, 0.99);
  print_row("recording a live tick, 99th percentile", fmt::format("{:.0f} µs", 1e6 * cost),
            fmt::format("{:.3f}% of the 50 ms tick", cost / 0.05 * 100), "under 0.2%",
            cost < 0.0001);
}

void crowd_row() {
  const test::Shell shell;
  shell.write_pack("pack", test::standard_game({}).pack());
  test::Background server(shell, "cairn serve -o live.cairn --data pack --ticks 1200");
  const std::string address = server.address();
  const test::Background bots(shell, "cairn bot --count 64 --connect " + address);
  const std::string hello = wire::encode(wire::Hello{});
  const test::RawClient never_reads(address);
  never_reads.send(hello);
  const test::RawClient flooder(address);
  const std::jthread reader([&] { flooder.read_to_end(); });
  const std::jthread flood([&] {
    const std::string act = wire::encode(wire::Act{"attack"});
    for (bool open = flooder.send(hello); open;) open = flooder.send(act);
  });
  const std::jthread garbage([&] {
    for (int i = 0; i < 100; ++i) {
      test::RawClient(address).send(std::string(64, static_cast<char>(i)));
      std::this_thread::sleep_for(std::chrono::milliseconds(400));
    }
  });
  const std::string last_words = server.wait().err;
  const std::string_view summary =
      trim(std::string_view(last_words).substr(last_words.rfind("after ") + 6));
  print_row("64 bots, beside garbage, a flood and a client that never reads", summary, "", "0 late",
            summary.find(", 0 late") != std::string_view::npos);
}

}  // namespace

void live_rows() {
  recording_row();
  crowd_row();
}

}  // namespace cairn::bench
