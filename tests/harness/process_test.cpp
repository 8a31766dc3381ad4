#include <csignal>
#include <thread>

#include "harness/checks/test_run.hpp"
#include "harness/process/outbox.hpp"
#include "harness/process/spin.hpp"
#include "harness/process/watchdog.hpp"
#include "harness/process/workers.hpp"
#include "tests/testing.hpp"

namespace cairn::test {

TEST(Watchdog, NeverHoldsTheTimeOfAStartAgainstATick) {
  const pid_t nobody = INT32_MAX;
  Heartbeat heartbeat{.activity = Activity::starting};
  Watchdog watchdog;
  const auto look_later = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    watchdog.look(nobody, heartbeat);
  };
  look_later();
  look_later();
  heartbeat.activity = Activity::playing;
  EXPECT_GT(watchdog.stuck_s(), 0);
  EXPECT_EQ(watchdog.activity(), Activity::starting);
  look_later();
  EXPECT_EQ(watchdog.stuck_s(), 0);
  EXPECT_EQ(watchdog.activity(), Activity::playing);
}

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

TEST(Spin, IsGivenUpWhileItIsInVainAndTakenUpAgain) {
  Spin spin;
  const auto waits_with_a_spin = [&](bool pays) {
    int count = 0;
    for (int wait = 0; wait < 10 * Spin::most_waits_without; ++wait) {
      bool has_looked = false;
      spin.until([&] { return has_looked = true, pays; });
      count += has_looked ? 1 : 0;
    }
    return count;
  };
  EXPECT_LT(waits_with_a_spin(false), 30);
  EXPECT_GE(waits_with_a_spin(true), 9 * Spin::most_waits_without);
}

TEST(Workers, TellEveryKindOfField) {
  const TestResult result{.failure = Violation{"p", "é\n", -3, json(R"({"a":[1,2.5,null]})")},
                          .deep = true,
                          .reached = {{"x", 1}, {"y", INT64_MIN}},
                          .rejected = {0, UINT32_MAX}};
  EXPECT_EQ(to_value(Message(result).as<TestResult>()), to_value(result));
}

}  // namespace cairn::test
