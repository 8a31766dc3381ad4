#include <csignal>

#include "games/kits.hpp"
#include "harness/checks/registry.hpp"
#include "recorder/stock.hpp"
#include "sim/core/text.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class Mishaps : public CommandTest {
 protected:
  std::string listing() const { return must("ls -A | grep -v '^.last\\|^.job' | xargs").out; }
};

TEST_F(Mishaps, NothingIsOverwrittenWithoutForceOrByAFailedCommand) {
  write("log", "precious");
  EXPECT_THAT(exits(2, "cairn record --seed 1 -o log"), HasSubstr("--force"));
  exits(2, "ulimit -f 4; cairn record --seed 1 --force -o log");
  EXPECT_EQ(read("log"), "precious");
  EXPECT_EQ(listing(), "log\n");
}

TEST_F(Mishaps, AFullDiskOrAnUnwritableFolderIsAnError) {
  must("cairn record --seed 1 --ticks 9 -o log");
  for (const char* command : {"export log", "events log", "replay log", "inspect log --json",
                              "roll cave1_chest --seed 1", "--help"}) {
    EXPECT_THAT(exits(2, fmt::format("cairn {} > /dev/full", command)), HasSubstr("No space left"));
  }
  EXPECT_THAT(exits(2, "cairn view log -o /proc/page.html"),
              HasSubstr("/proc/page.html: cannot create"));
}

TEST_F(Mishaps, AClosedPipeEndsACommandAsItDoesOtherTools) {
  must("cairn record --seed 1 --bots 8 -o log");
  for (const char* command :
       {"export log", "events log", "roll cave1_chest --seed 1 --times 100000"}) {
    EXPECT_EQ(exits(128 + SIGPIPE,
                    fmt::format("mkfifo p; : < p & exec 3> p; wait; rm p; cairn {} >&3", command)),
              "");
  }
}

TEST_F(Mishaps, CtrlCLeavesNoFileBehind) {
  record_pit();
  const std::string before = listing();
  Background record(*this, "env FAULT=hang faulty record --script pit.jsonl --timeout 500 -o new");
  record.await_message("seed");
  record.signal(SIGINT);
  EXPECT_EQ(record.wait().code, 128 + SIGINT);
  EXPECT_EQ(listing(), before);
}

TEST_F(Mishaps, EveryCommandHasHelpAndRefusesAnUnknownFlag) {
  for (const std::string_view command :
       split("record replay inspect events diff export import view fuzz shrink merge serve bot "
             "play parity check roll odds seeds find conform",
             ' ')) {
    EXPECT_THAT(exits(0, fmt::format("cairn {} --help", command)),
                HasSubstr(fmt::format("Example:\n  cairn {} ", command)));
    exits(2, fmt::format("cairn {} --nonsense", command));
  }
  EXPECT_THAT(exits(2, "cairn repaly"), HasSubstr("did you mean \"replay\""));
  exits(2, "mkdir empty && cairn replay empty");
}

// Under a cap of 1 GB.
class Limits : public CommandTest {
 protected:
  void expect_refused(const std::string& command) const {
    EXPECT_THAT(exits(2, "ulimit -v 1000000; " + command), HasSubstr("limit")) << command;
  }

  void expect_pack_refused(const std::string& file, const std::string& text) const {
    write_pack("pack", cave_pack());
    write("pack/" + file, text);
    expect_refused("cairn record --seed 1 --data pack -o log");
  }
};

TEST_F(Limits, OfPacks) {
  expect_pack_refused("items.json", std::string(5'000'000, ' '));
  expect_pack_refused("items.json", std::string(1'000'000, '['));
  const auto chain = [](int length, int rolls) {
    List tables = json(cave_pack()["tables.json"]).list();
    for (int i = 0; i < length; ++i) {
      const Object entry{{"weight", 1},
                         {"table", i == 0 ? "cave1_gear" : fmt::format("t{}", i - 1)}};
      tables.push_back(
          Object{{"id", fmt::format("t{}", i)}, {"rolls", rolls}, {"entries", List{entry}}});
    }
    return to_json(tables);
  };
  expect_pack_refused("tables.json", chain(20'000, 1));
  expect_pack_refused("tables.json", chain(30, 1'000));
  expect_pack_refused(
      "world.json",
      fmt::format(R"({{"caves":[{{"id":"a","levels":1,"time_limit_s":1,"map":["SX{}"]}}]}})",
                  std::string(300, '.')));
}

TEST_F(Limits, OfTextFormsAndLogs) {
  const std::string header = R"(echo '{"cairn":1,"seed":"1"}';)";
  expect_refused("(" + header +
                 R"( yes '{"tick":0,"player":1,"do":"move"}' || true) | cairn import - -o log)");
  expect_refused("(" + header + " cat /dev/zero || true) | cairn import - -o log");
  EXPECT_THAT(
      exits(2, "(" + header +
                   R"( echo '{"tick":1152921504606846976,"stop":"x"}') | cairn import - -o log)"),
      HasSubstr("20000000"));
  must(
      R"(cairn record --seed 1 --ticks 1 -o sound && cairn export sound | sed '1s/\\"rolls\\": 1/&000000/' | cairn import - -o hostile)");
  expect_refused("cairn replay hostile");
  for (const char* edit : {R"(.verbs[0].name = "v" * 300)", R"(.setup.note = "n" * 2000000)"}) {
    expect_refused(
        fmt::format("cairn export sound | jq -sc '.[0] | {}' | cairn import - -o log", edit));
  }
}

}  // namespace
}  // namespace cairn::test
