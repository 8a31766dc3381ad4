#include <gtest/gtest.h>

#include "well.hpp"

TEST(Corpus, GivesTheRecordedLootAndState) {
  for (const cairn::LogVerdict& log : cairn::verify_logs({well_kit()}, "replays")) {
    EXPECT_EQ(log.verdict, "match") << log.report;
    EXPECT_TRUE(log.state_checked) << log.report;
  }
}
