#include "recorder/log/seed.hpp"
#include "sim/core/difference.hpp"
#include "sim/core/draws.hpp"
#include "sim/core/hash.hpp"
#include "sim/core/pcg.hpp"
#include "sim/core/text.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

TEST(Pcg, GivesTheWordsOfGo) {
  Pcg generator{1, 2};
  EXPECT_EQ(generator.next(), 0xc4f5a58656eef510);
  EXPECT_EQ(generator.next(), 0x9dcec3ad077dec6c);
  EXPECT_EQ(generator.next(), 0xc8d04605312f8088);
}

TEST(Pcg, TakesLowBitsForAPowerOfTwoAndHighOnesOtherwise) {
  EXPECT_EQ((Pcg{1, 2}.below(256)), 0x10);
  EXPECT_EQ((Pcg{1, 2}.below(100)), 76);  // 0xc4f5... is 76.9% of 2^64.
}

struct EveryNumberInTurn {
  std::uint64_t next = 0;
  std::uint64_t below(std::uint64_t bound) { return next++ % bound; }
};

TEST(WeightedChoice, EveryDrawOfEverySmallTableGivesCountsEqualToTheWeights) {
  for (int code = 1; code < 5 * 5 * 5 * 5; ++code) {
    const std::array<std::int64_t, 4> weights{code % 5, code / 5 % 5, code / 25 % 5, code / 125};
    std::array<std::int64_t, 4> counts{};
    EveryNumberInTurn numbers;
    Dice dice(numbers, nullptr);
    for (std::int64_t left = weights[0] + weights[1] + weights[2] + weights[3]; left > 0; --left) {
      ++counts.at(dice.choose(
          "", 4, [&](std::size_t row) { return weights.at(row); },
          [](std::size_t) { return DrawRow{""}; }));
    }
    EXPECT_EQ(counts, weights);
  }
}

struct Pouch {
  std::uint64_t seed = 0;
  std::optional<std::string> label;
  Section<std::vector<int>> coins;
  CAIRN_FIELDS(seed, label, coins)
};

TEST(Fields, OneListGivesJsonSchemaAndHash) {
  const Value saved = json(R"({"seed":"18446744073709551615","label":"a","coins":[1,2]})");
  auto pouch = from_value<Pouch>(saved, "pouch");
  EXPECT_EQ(to_value(pouch), saved);
  EXPECT_EQ(schema_of<Pouch>(), "{seed:u64,label:text?,coins:#[i32]}");
  const std::uint64_t before = hash_of(pouch);
  pouch.coins.edit()[1] = 3;
  EXPECT_NE(hash_of(pouch), before);
  pouch.coins.edit()[1] = 2;
  EXPECT_EQ(hash_of(pouch), before);
}

TEST(Fields, AWrongValueIsNamedByItsPlace) {
  EXPECT_THAT(error_of([] { from_value<Pouch>(json(R"({"seed":"1","coins":[1,2.5]})"), "f"); }),
              HasSubstr("f: coins[1]: expected a whole number"));
}

TEST(Differences, NameTheField) {
  const Value left = json(R"({"players":[{"bag":[{"quantity":3}]}],"n":12})");
  const Value right = json(R"({"n":12.0,"players":[{"bag":[{"quantity":4,"new":1}]}]})");
  EXPECT_THAT(to_text(differences(left, right)), ElementsAre("players[0].bag[0].quantity: 3 != 4",
                                                             "players[0].bag[0].new: (none) != 1"));
}

TEST(Json, RefusesWhatItWouldMisread) {
  EXPECT_THAT(error_of([] { json(R"({"a":1,"a":2})"); }), HasSubstr("repeated key"));
  EXPECT_THAT(error_of([] { json("{\n\"a\":1,\n}"); }), HasSubstr("line 3"));
  EXPECT_THAT(error_of([] { json(std::string(100'000, '[')); }), HasSubstr("limit of 64"));
  EXPECT_THAT(error_of([] { json("1e999"); }), HasSubstr("not valid JSON"));
}

TEST(Json, KeepsTheBitsOfFloats) {
  for (const double number : {0.1 + 0.2, 5e-324, -0.0, 1.7976931348623157e308}) {
    EXPECT_EQ(std::bit_cast<std::uint64_t>(*json(to_json(number)).real()),
              std::bit_cast<std::uint64_t>(number));
  }
  EXPECT_TRUE(std::signbit(*json("-0").real()));
}

TEST(Text, ControlCharactersAreSpeltOut) {
  EXPECT_EQ(printable("a\033[2J\xC2\x9Bé"), "a\\x1b[2J\\x9bé");
  EXPECT_EQ(to_json("\xC2\x9B"), R"("\u009b")");
}

TEST(Seeds, AreReadAsPeopleAndOtherLanguagesWriteThem) {
  EXPECT_EQ(parse_seed("010", "--seed"), 10);
  EXPECT_EQ(parse_seed("0xFF", "--seed"), 255);
  EXPECT_EQ(parse_seed("-1", "--seed"), UINT64_MAX);
  EXPECT_THAT(error_of([] { parse_seed("1.2e+19", "--seed"); }), HasSubstr("lost"));
  for (const char* bad : {"18446744073709551616", "-9223372036854775809", "12x", "0x", ""}) {
    EXPECT_THAT(error_of([&] { parse_seed(bad, "--seed"); }), HasSubstr("--seed")) << bad;
  }
  EXPECT_TRUE(looks_rounded("15772808007039180000"));
  EXPECT_FALSE(looks_rounded("15772808007039181501"));
}

}  // namespace
}  // namespace cairn::test
