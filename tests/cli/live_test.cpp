#include <csignal>
#include <list>

#include <chrono>
#include "games/kits.hpp"
#include "recorder/live/client.hpp"
#include "recorder/log/reader.hpp"
#include "sim/cave/verbs.hpp"
#include "sim/core/pcg.hpp"
#include "tests/support/sockets.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Live : public CommandTest {
 protected:
  static std::unique_ptr<Client> join_at(const std::string& address,
                                         const std::string& token = "") {
    return std::make_unique<Client>(parse_address(address, ""), token);
  }

  void write_a_cave_that_closes_after(int seconds) const {
    Files pack = cave_pack();
    pack["world.json"] = replaced(pack["world.json"], R"("time_limit_s": 900)",
                                  fmt::format(R"("time_limit_s": {})", seconds));
    write_pack("pack", pack);
  }

  std::string serve_a_short_run() const {
    write_a_cave_that_closes_after(45);
    return "cairn serve -o log --seed 7 --data pack --speed 8 --players 8";
  }

  void expect_eight_views_agree(Background& server, const std::string& address) const {
    exits(0, "cairn bot --count 8 --seed 1 --views views --connect " + address);
    EXPECT_EQ(server.wait().code, 0);
    exits(0, "cairn replay log --require state,invariants");
    EXPECT_EQ(must("cairn inspect log --json").json()["stop"], "finished");
    EXPECT_EQ(must("cairn parity log views --json | jq -c '[.results[] | select(.ticks > "
                   "0).verdict] | group_by(.) | map([.[0], length])'")
                  .out,
              "[[\"agrees\",8]]\n");
  }
};

TEST_F(Live, EightBotsFinishARunAndAllSawTheServersLoot) {
  Background server(*this, serve_a_short_run());
  expect_eight_views_agree(server, server.address());
}

TEST_F(Live, TheSameThroughANetworkThatDelaysSplitsMergesAndCuts) {
  Background server(*this, serve_a_short_run());
  const RoughProxy proxy(server.address(), 8);
  expect_eight_views_agree(server, proxy.address());
  EXPECT_THAT(must("cairn events log --where event=leave").json_lines(), Not(IsEmpty()));
}

TEST_F(Live, AKilledServersLogHoldsEveryTickThatAClientHeardOf) {
  // Only the kill may end the run, however late it comes. So the player keeps to the safe corner.
  write_a_cave_that_closes_after(86'400);
  Pcg dice = Pcg::seeded(1);
  for (int kill = 0; kill < 100; ++kill) {
    Background server(*this, "cairn serve -o log --force --seed 7 --data pack --speed 500");
    const auto client = join_at(server.address());
    const auto moment =
        std::chrono::steady_clock::now() + std::chrono::microseconds(dice.below(20'000));
    while (!client->last_tick() || std::chrono::steady_clock::now() < moment) {
      client->receive(1);
      client->send(make_action(0, cave::Do::move, -dice.below(1'000), -dice.below(1'000)));
    }
    server.signal(SIGKILL);
    while (client->receive(1'000)) continue;
    server.wait();
    const Outcome replay = run("cairn replay log --json");
    ASSERT_EQ(replay.code, 3) << replay.out;
    ASSERT_GT(replay.json()["results"].list().at(0)["ticks"].integer(), *client->last_tick());
  }
}

TEST_F(Live, WhenTheSimAbortsItsLogReproducesThat) {
  Background server(*this, "env FAULT=crash faulty serve -o log");
  const auto client = join_at(server.address());
  client->send({0, 0, {7}});
  EXPECT_EQ(server.wait().code, 128 + SIGABRT);
  EXPECT_THAT(exits(1, "FAULT=crash faulty replay log"),
              AllOf(HasSubstr("crashed at tick"), HasSubstr("player 1 dig depth=7")));
  exits(3, "faulty replay log");
}

TEST_F(Live, AChildThatHangsEndsTheRunAfterItsTimeout) {
  Background server(*this,
                    "env FAULT=hang faulty serve -o log --timeout 0.3 --exec 'faulty child'");
  const auto client = join_at(server.address());
  client->send({0, 0, {7}});
  const Outcome outcome = server.wait();
  EXPECT_EQ(outcome.code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("no answer in 0.3 s"));
}

TEST_F(Live, JsonGivesALineAtTheStartAndOneAtTheEnd) {
  const List lines = must("cairn serve -o log --speed 1000 --ticks 5 --seed 7 --json").json_lines();
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(lines[0]["seed"], "7");
  EXPECT_EQ(lines[1]["ticks"], 5);
}

TEST_F(Live, SignalsSealTheLog) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Background server(*this, "cairn serve -o log --force");
    server.address();
    server.signal(signal);
    EXPECT_EQ(server.wait().code, 0);
    EXPECT_EQ(must("cairn replay log >&2 && cairn inspect log --json").json()["stop"], "signal");
  }
}

TEST_F(Live, OnAFullDiskTheGameGoesOnAndTheLogStaysReadable) {
  const std::string said = exits(2, "ulimit -f 20; cairn serve -o log --speed 1000 --ticks 1000");
  EXPECT_THAT(said, AllOf(HasSubstr("log: cannot write"), HasSubstr("after 1000 ticks")));
  exits(3, "cairn replay log");
}

TEST_F(Live, BeyondLoopbackNeedsAToken) {
  EXPECT_THAT(exits(2, "cairn serve -o log --listen 0.0.0.0:0"), HasSubstr("token"));
  EXPECT_FALSE(has("log"));
  write("token", "sesame\r\n");
  Background server(*this, "cairn serve -o log --token-file token");
  EXPECT_THAT(error_of([&] { join_at(server.address(), "sesamo"); }),
              HasSubstr("token is missing or wrong"));
  EXPECT_EQ(join_at(server.address(), "sesame")->welcome().player, 1);
}

TEST_F(Live, RudeClientsAreDroppedOrSlowedAndTheRunGoesOn) {
  Background server(*this, "cairn serve -o log");
  const auto polite = join_at(server.address());
  const RawClient silent(server.address());
  for (const auto& [bytes, reason] :
       {std::pair(std::string("GET / HTTP/1.1\r\n"), "limit"),
        {wire::encode(wire::Act{"move"}), "hello must come first"},
        {wire::encode(wire::Hello{}) + wire::encode(wire::Act{"end"}), "only the server"}}) {
    const RawClient rude(server.address());
    rude.send(bytes);
    EXPECT_THAT(rude.read_to_end(), HasSubstr(reason));
  }
  for (int i = 0; i < 80; ++i) polite->send(make_action(0, cave::Do::attack));
  EXPECT_EQ(silent.read_to_end(), "");  // The handshake times out.
  polite->send(make_action(0, cave::Do::leave));
  while (polite->receive(1'000)) continue;
  server.signal(SIGTERM);
  server.wait();
  LogReader log(path("log"));
  std::ptrdiff_t attacks = 0;
  while (const TickRecord* tick = log.next()) {
    const auto count =
        std::count(tick->actions.begin(), tick->actions.end(), make_action(1, cave::Do::attack));
    EXPECT_LE(count, 8);
    attacks += count;
  }
  EXPECT_EQ(attacks, 80);
}

TEST_F(Live, ConnectionsAreLimitedAndAClientThatNeverReadsIsDropped) {
  Background server(*this, "faulty serve -o log --speed 1000");
  std::list<RawClient> crowd;
  for (int i = 0; i < 128; ++i) crowd.emplace_back(server.address());
  EXPECT_THAT(error_of([&] { join_at(server.address()); }), HasSubstr("may be full"));
  crowd.front().send(wire::encode(wire::Hello{}));
  server.await_message("player 1 is dropped: it does not read");
  EXPECT_EQ(server.wait().code, 0);
}

TEST_F(Live, APersonPlaysInATerminal) {
  Background server(*this, "cairn serve -o log --seed 7");
  const std::string tmux = "tmux -S socket ";
  must(tmux + "new-session -d -x 80 -y 24 'cairn play --views views --connect " + server.address() +
       "'");
  const auto await_screen = [&](const char* text) {
    await([&] { return run(tmux + "capture-pane -p").out.find(text) != std::string::npos; });
  };
  await_screen("+ Rusty Sword");
  must(tmux + "send-keys x");
  await_screen("e takes: Rusty Sword");
  must(tmux + "send-keys e");
  await_screen("bag 1/20");
  must(tmux + "send-keys q");
  server.wait();
  exits(0, "cairn parity log views");
}

}  // namespace
}  // namespace cairn::test
