// The manual's commands, run as they are written.
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

// Prints the fenced blocks of one language.
std::string blocks(const std::string& language, const std::string& page) {
  return fmt::format(R"(awk '/^```/ {{ on = $0 == "```{}"; next }} on' {})", language,
                     source_path(page));
}

// A line that ends in "# exits with N" must do so.
std::string commands_in(const std::string& page) {
  return blocks("sh", page) +
         R"( | sed -E 's/(.*)# exits with ([0-9])/code=0; \1 || code=$?; test $code = \2/')";
}

const std::string run_steps =
    fmt::format("PYTHONPATH={} bash -eux -o pipefail steps.sh", source_path("adapters/python"));

class Docs : public CommandTest, public testing::WithParamInterface<std::string> {};

TEST_P(Docs, TheCommandsOfAWalkthroughWork) {
  const std::string page = "docs/" + GetParam() + ".md";
  must(commands_in(page) + " > steps.sh");
  EXPECT_THAT(read("steps.sh"), HasSubstr("cairn "));
  const std::string shown = must(blocks("console", page)).out;
  EXPECT_THAT(exits(0, run_steps), HasSubstr(shown));
}

INSTANTIATE_TEST_SUITE_P(, Docs,
                         testing::Values("reproducing-a-bug", "regression-tests", "checking-parity",
                                         "comparing-builds", "first-bug"));

using Examples = CommandTest;

TEST_F(Examples, TheReadmesGameMintsOre) {
  must(blocks("python", "README.md") + " > camp.py");
  must("grep -oP '^`\\Kcairn fuzz[^`]*' " + source_path("README.md") + " > steps.sh");
  EXPECT_THAT(exits(1, run_steps),
              AllOf(HasSubstr("player 1 give to=1"), HasSubstr("1 ore came from nowhere")));
}

TEST_F(Examples, TheTellersTwoWritesAreFoundMendedAndKeptAsATest) {
  must(blocks("python", "docs/database.md") + " > teller.py");
  must(commands_in("docs/database.md") + " > steps.sh");
  EXPECT_THAT(exits(0, run_steps), HasSubstr(must(blocks("console", "docs/database.md")).out));
  EXPECT_THAT(
      must(
          fmt::format("PYTHONPATH={} cairn conform --exec 'python3 teller.py' --json | jq .offered",
                      source_path("adapters/python")))
          .out,
      AllOf(HasSubstr("\"fallible\""), HasSubstr("\"coverage\"")));
}

TEST_F(Examples, ALinkedGameThatIsBuiltForItHasCoverage) {
  const auto count_of = [&](std::string_view text) {
    return must(fmt::format("grep -x DA:$(grep -n '{}' {} | cut -d: -f1),. well.info | cut -d, -f2",
                            text, source_path("docs/examples/cpp/well.cpp")))
        .out;
  };
  const Value coverage =
      must("covered-well fuzz --seed 1 --runs 30 --coverage well.info --json").json()["coverage"];
  EXPECT_GT(coverage["accepted"].integer(), 10);
  EXPECT_EQ(must("grep -c 'SF:.*/include/cairn/' well.info || true").out, "0\n");
  EXPECT_EQ(count_of("state_.coins -= coins"), "1\n");
  EXPECT_EQ(count_of("events.reject"), "1\n");
  write("none.jsonl", R"({"tick":0,"player":1,"do":"wish","coins":0})");
  must(
      "covered-well record --seed 1 --script none.jsonl -o a.cairn && covered-well replay a.cairn "
      "--coverage well.info");
  EXPECT_EQ(count_of("state_.coins -= coins"), "0\n");
  EXPECT_THAT(exits(2, "faulty fuzz --runs 1 --coverage none.info"),
              HasSubstr("-fsanitize-coverage=trace-pc"));
}

TEST_F(Examples, TheStepsOfTheWorkflowPassUntilALootRuleChanges) {
  must(fmt::format(R"sh(
      awk '!/^          / {{ on = /run: \|/; next }} on' {} | sed 's/--time "$FUZZ_SECONDS"/--runs 60 --seed 1/' > steps.sh
      mkdir -p cairn/bin temp repo/tools repo/replays && ln -s "$(command -v cairn)" cairn/bin
      tar -czf repo/tools/cairn-1.tar.gz cairn && cd repo && cp -r {}/* .
      go mod edit -replace cairn.example/adapter={}
      git init -q && git add . && git config user.name a && git config user.email a@example.invalid
      git commit -qm Base && git commit -qm Change --allow-empty
      go build -o game . && cairn record --exec ./game --seed 1 --bots 1 --ticks 1 -o replays/a.cairn)sh",
                   source_path("docs/examples/github-actions.yml"), source_path("docs/examples/go"),
                   source_path("adapters/go")));
  const std::string job =
      "cd repo && rm -rf ../temp/* && git worktree prune && RUNNER_TEMP=$PWD/../temp "
      "GITHUB_PATH=../path GITHUB_STEP_SUMMARY=../summary bash -e ../steps.sh";
  exits(0, job);
  must("ls repo/kept/*.cairn repo/fuzz.html repo/fuzz.xml repo/replay.xml");
  must("sed -i 's/enemy.Health -= 10/enemy.Health -= 100/' repo/game.go");
  exits(1, job);
  EXPECT_THAT(read("summary"), HasSubstr("findings/against-"));
}

}  // namespace
}  // namespace cairn::test
