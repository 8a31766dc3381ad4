#include "harness/explore/archive.hpp"
#include "harness/explore/payloads.hpp"
#include "tests/testing.hpp"

namespace cairn::test {

// A long run with few milestones has a score below zero.
TEST(Archive, TheFirstPlaceOfAnEraIsKeptWhateverItsScore) {
  for (const int score : {3, 0, -1, -2, -40}) {
    const Sighting sighting{.era = feature_of("key"), .feature = 7, .ticks = 900, .score = score};
    Archive archive;
    archive.shelve({{}, {sighting}});
    FuzzRandom random(1);
    const std::optional<Place> place = archive.choose(Archive::Range::far, random);
    ASSERT_TRUE(place) << score;
    EXPECT_EQ(place->sighting.score, score);
  }
}

TEST(Payloads, AreNeverNull) {
  FuzzRandom random(1);
  for (int i = 0; i < 2'000; ++i)
    ASSERT_FALSE(mutate_payload(List{1}, random, [](const Value& same) { return same; }).is_null());
}

}  // namespace cairn::test
