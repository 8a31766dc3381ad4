// What cairn's children inherit, and what they leave behind.
#include <csignal>
#include <list>

#include "sim/core/text.hpp"
#include "tests/support/sockets.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Offspring : public CommandTest {
 protected:
  // A game that first starts two processes, one of them in a session of its own.
  Offspring() {
    write("child", R"(sleep 60 >/dev/null 2>&1 & echo $! >> left
setsid sh -c 'sleep 60 & echo $! >> left; echo $$ >> left; echo; wait' 2>/dev/null | head -n 1 >/dev/null &
until [ $(($(wc -l < left) % 3)) = 0 ]; do sleep 0.01; done
exec faulty child)");
  }

  // Kills them, too.
  std::string survivors() const {
    return must(R"(test -s left && for each in $(cat left); do
                     if grep -qs '^State:.[^Z]' /proc/$each/status; then kill $each; echo $each; fi
                   done && rm left)")
        .out;
  }
};

TEST_F(Offspring, NoneOutlivesACommand) {
  record_pit();
  for (const char* command : {"record --script pit.jsonl -o log", "view pit.cairn -o page.html",
                              "replay pit.cairn", "serve --ticks 2 -o live"}) {
    must(fmt::format("cairn {} --exec 'sh child'", command));
    EXPECT_EQ(survivors(), "") << command;
  }
}

TEST_F(Offspring, NoneOutlivesACommandThatIsKilled) {
  record_pit();
  Background replay(*this, "env FAULT=hang cairn replay pit.cairn --timeout 500 --exec 'sh child'");
  await([&] { return std::ranges::count(read("left"), '\n') >= 6; });
  replay.signal(SIGTERM);
  replay.wait();
  EXPECT_EQ(survivors(), "");
}

TEST_F(Offspring, ThoseOfTheShellThatStartedCairnAreLetBe) {
  must("sleep 60 & echo $! > left; exec cairn serve --ticks 2 -o live --exec 'faulty child'");
  EXPECT_NE(survivors(), "");
}

TEST_F(Offspring, AGameInheritsNoSocketAndNoIgnoredSignal) {
  must(R"(cairn serve --ticks 1 -o live --exec \
          'ls -l /proc/$$/fd >> files; grep SigIgn /proc/$$/status >> ignored; faulty child')");
  EXPECT_THAT(read("files"), AllOf(HasSubstr("pipe:"), Not(HasSubstr("socket:"))));
  for (const std::string ignored = read("ignored"); const auto line : split(trim(ignored), '\n')) {
    const std::uint64_t mask =
        parse_integer<std::uint64_t>(split(line, '\t').at(1), 16).value_or(~0U);
    EXPECT_EQ(mask & (1U << (SIGPIPE - 1) | 1U << (SIGXFSZ - 1)), 0) << line;
  }
}

TEST_F(Offspring, AreWaitedForThoughCairnWasStartedWithSigchldIgnored) {
  record_pit();
  EXPECT_THAT(exits(1, "env --ignore-signal=CHLD FAULT=crash faulty replay pit.cairn"),
              HasSubstr("signal 6"));
}

using Descriptors = CommandTest;

TEST_F(Descriptors, AServerThatHasNoneLeftSleepsAndThenAcceptsAgain) {
  Background server(
      *this,
      R"(sh -c 'echo $$ > pid; ulimit -n 20; exec cairn serve --players 1 --ticks 5 -o log')");
  {
    std::list<RawClient> crowd;
    for (int i = 0; i < 20; ++i) crowd.emplace_back(server.address());
    server.await_message("cannot take a connection: Too many open files");
    await([&] { return run("grep '^State:.S' /proc/$(cat pid)/status").code == 0; });
  }
  must("cairn bot --seed 1 --connect " + server.address());
  EXPECT_EQ(server.wait().code, 0);
}

}  // namespace
}  // namespace cairn::test
