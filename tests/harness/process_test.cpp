#include <sched.h>

#include <csignal>

#include "harness/checks/test_run.hpp"
#include "harness/process/child_process.hpp"
#include "harness/process/outbox.hpp"
#include "harness/process/workers.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

int cores_open_to(pid_t process) {
  cpu_set_t cores{};
  sched_getaffinity(process, sizeof(cores), &cores);
  return CPU_COUNT(&cores);
}

}  // namespace

TEST(Workers, LoseNoMessageOfAnySizeInACrash) {
  for (const std::size_t size : {std::size_t{0}, std::size_t{1'000}, Outbox::capacity - 40,
                                 Outbox::capacity, 40 * Outbox::capacity}) {
    std::vector<std::string> sent;
    for (char letter = 0; letter < 50; ++letter)
      sent.emplace_back(letter % 7 == 6 ? size : 9, letter);
    const JobResult job = run_job({}, [&](const SendMessage& send) {
      for (const std::string& text : sent) send(text);
      raise(SIGABRT);
    });
    EXPECT_TRUE(job.failure);
    ASSERT_EQ(job.messages.size(), sent.size()) << size;
    for (std::size_t i = 0; i < sent.size(); ++i)
      EXPECT_TRUE(job.messages[i].as<std::string>() == sent[i]) << size << ' ' << i;
  }
}

TEST(Workers, TellEveryKindOfField) {
  const TestResult result{.failure = Violation{"p", "é\n", -3, json(R"({"a":[1,2.5,null]})")},
                          .deep = true,
                          .reached = {{"x", 1}, {"y", INT64_MIN}},
                          .rejected = {0, UINT32_MAX}};
  EXPECT_EQ(to_value(Message(result).as<TestResult>()), to_value(result));
}

// However slow the machine, some turns are quick in the end.
TEST(SharedCore, IsLeftAgainAndIsNotInherited) {
  const int all = usable_cores();
  if (all == 1) GTEST_SKIP() << "there is only one core";
  const JobResult job = run_job({}, [&](const SendMessage& send) {
    ChildProcess child("echo $$; exec cat");
    const pid_t echo = std::stoi(std::string(child.receive()));
    const auto talk_until_we_have = [&](int cores) {
      for (int turns = 0; turns < 100'000 && usable_cores() != cores; ++turns) {
        child.send("hello");
        child.receive();
      }
      send(std::vector{usable_cores(), cores_open_to(echo)});
    };
    talk_until_we_have(1);
    send(run_job({}, [](const SendMessage& tell) {
           tell(std::vector{usable_cores()});
         }).messages.at(0));
    talk_until_we_have(all);
    talk_until_we_have(1);
    send(std::vector{std::stoi(std::string(ChildProcess("env -i nproc").receive()))});
  });
  std::vector<std::vector<int>> cores;
  cores.reserve(job.messages.size());
  for (const Message& message : job.messages) cores.push_back(message.as<std::vector<int>>());
  EXPECT_EQ(cores, (std::vector<std::vector<int>>{{1, 1}, {all}, {all, all}, {1, 1}, {all}}));
}

}  // namespace cairn::test
