// What cairn does for a game that speaks the protocol by itself, and how such a game is reached.
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

class SmallCore : public CommandTest {
 protected:
  static std::string game(std::string_view faults) {
    return fmt::format("FAULT={} /usr/bin/python3 {}", faults,
                       source_path("tests/faulty/furnace.py"));
  }
  static std::string fuzz(std::string_view faults) {
    return fmt::format("cairn fuzz --seed 1 --runs 300 --first --jobs 1 --exec '{}'", game(faults));
  }

  // The game is started once cairn has told its address.
  Outcome listening(const std::string& command, const std::string& its_game) const {
    return run(fmt::format(
        R"(rm -f told; {} --listen 127.0.0.1:0 2> told & until grep -qs CAIRN_ADDRESS told; do sleep 0.05; done
        export $(grep -o 'CAIRN_ADDRESS=.*' told); ({}) >&2; wait $!; code=$?; cat told >&2; exit $code)",
        command, its_game));
  }
};

TEST_F(SmallCore, CairnHashesWhatTheGameSaves) {
  write("dig.jsonl", R"({"tick":0,"player":1,"do":"dig"})");
  must(fmt::format("cairn record --seed 1 --script dig.jsonl -o a.cairn --exec '{}'", game("")));
  exits(0, fmt::format("cairn replay a.cairn --require state,restore --exec '{}'", game("")));
  EXPECT_THAT(exits(1, fuzz("random_id")), HasSubstr("last.receipt"));
}

TEST_F(SmallCore, WhatAGamePrintsIsItsOwnChatter) {
  exits(0, fuzz("chatty"));
  exits(0, fmt::format("cairn conform --exec '{}'", game("chatty")));
  EXPECT_THAT(exits(1, fuzz("chatty,trips")), HasSubstr("playing {"));
}

TEST_F(SmallCore, ChoicesAreTriedAndLateRejectionsAreHeard) {
  EXPECT_THAT(exits(1, fuzz("password")), HasSubstr("say word=open"));
  EXPECT_THAT(must(fuzz("") + " --json").json()["reach"]["rejections"]["order"].list(),
              ElementsAre("sold out"));
}

TEST_F(SmallCore, GoodsMayBeOutOfBalanceOnlyWhileAnActionWaits) {
  exits(0, fuzz("") + " --require goods_conserved");
  EXPECT_THAT(exits(1, fuzz("smelts_twice")), HasSubstr("1 coin came from nowhere"));
}

TEST_F(SmallCore, OnlyASaveOfTheGamesOwnIsItsFault) {
  for (const std::string how : {"forgets", "forgets,keeps"}) {
    EXPECT_THAT(exits(1, fuzz(how)), HasSubstr("same_after_restore"));
    EXPECT_THAT(exits(0, fuzz(how + ",automatic") + " --checks"),
                HasSubstr("the library does not save all"));
  }
  exits(0, fuzz("keeps") + " --require restore");
  EXPECT_THAT(exits(2, fuzz("unsaved,forgets") + " --require restore"),
              HasSubstr("state.door: a socket"));
}

TEST_F(SmallCore, AChildIsLetExitNormally) {
  write("dig.jsonl", R"({"tick":0,"player":1,"do":"dig"})");
  must(fmt::format(
      "cairn record --seed 1 --script dig.jsonl -o a.cairn --exec '{} && echo >> exits'",
      game("")));
  EXPECT_EQ(read("exits"), "\n\n");  // After hello, and after the run.
}

TEST_F(SmallCore, ConformNamesARandomIdAndGoesOnPastACrash) {
  EXPECT_THAT(exits(1, fmt::format("cairn conform --exec '{}'", game("random_id"))),
              AllOf(HasSubstr("repeatability: failed"), HasSubstr("state.last.receipt"),
                    HasSubstr(R"(list "receipt" as "opaque")")));
  EXPECT_THAT(exits(1, fmt::format("cairn conform --checks --exec '{}'", game("trips"))),
              AllOf(HasSubstr("a crash of the game"), HasSubstr("passed    save_and_load"),
                    HasSubstr("passed    holdings")));
}

TEST_F(SmallCore, AGameThatConnectsOnceIsFuzzedAndShrunk) {
  const Outcome found =
      listening("cairn fuzz --seed 1 --runs 300 --first --json", game("password"));
  EXPECT_EQ(found.json()["failures"].list().at(0)["actions"], 1);
  EXPECT_EQ(listening("cairn replay findings", game("password")).code, 1);
  const Outcome clean = listening("cairn fuzz --seed 1 --runs 300 --json", game(""));
  EXPECT_EQ(clean.code, 0);
  EXPECT_EQ(clean.json()["skipped"]["same_in_another_process"], "cairn cannot start the game");
  EXPECT_EQ(listening("cairn conform", game("")).code, 0);
  exits(0, fuzz("chatty") + " --listen 127.0.0.1:0 --require same_in_another_process");
}

TEST_F(SmallCore, AGameThatDropsTheLineHasCrashed) {
  const Outcome dropped = listening("cairn fuzz --seed 1 --runs 300 --timeout 1", game("trips"));
  EXPECT_EQ(dropped.code, 1);
  EXPECT_THAT(dropped.out,
              AllOf(HasSubstr("the game dropped the line"), HasSubstr("player 1 trip")));
  const Outcome back = listening(
      "cairn fuzz --seed 1 --runs 300 --first --json",
      fmt::format(R"sh(while test "$({} 2>&1)" = "it has tripped"; do :; done)sh", game("trips")));
  EXPECT_EQ(back.json()["failures"].list().at(0)["actions"], 1);
  EXPECT_THAT(exits(2, "cairn fuzz --listen 127.0.0.1:0 --start-timeout 0.1"),
              HasSubstr("no game connected"));
}

TEST_F(SmallCore, ATokenKeepsOthersOut) {
  EXPECT_THAT(exits(2, "cairn fuzz --listen 0.0.0.0:0"), HasSubstr("needs a token"));
  const Outcome outcome = listening(
      "CAIRN_TOKEN=right cairn fuzz --seed 1 --runs 20",
      fmt::format("CAIRN_TOKEN=wrong {}; CAIRN_TOKEN=right {}", game("password"), game("")));
  EXPECT_EQ(outcome.code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("turned away"));
}

TEST_F(SmallCore, InitOverwritesNothing) {
  write("adapter.py", "mine");
  EXPECT_THAT(exits(2, "cairn init python"), HasSubstr("adapter.py: it exists already"));
  EXPECT_FALSE(has("cairn_adapter"));
  EXPECT_EQ(read("adapter.py"), "mine");
  EXPECT_THAT(exits(2, "cairn init cobol"), HasSubstr("python"));
}

}  // namespace
}  // namespace cairn::test
