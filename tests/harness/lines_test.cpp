#include "harness/process/lines.hpp"

#include "harness/remote/replies.hpp"
#include "tests/testing.hpp"

namespace cairn::test {

// Each is written over each other, whose shape and keys must leave no trace.
TEST(Lines, AreReadAsAnyJsonIsWhateverWasReadBefore) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  const std::vector<std::string> lines{
      R"({"a":1,"b":[true,null,"x"],"c":{"d":2.5}})",
      R"({"a":"one","b":{"x":[]},"c":[[1],[2,3],{},4,5,6]})",
      R"({"b":1})",
      R"({"b":1,"b":2})",
      R"({"a":1,"a":2})",
      R"({"":1})",
      R"({"":1,"":2})",
      R"({"k\u00e9y\n":"a\"b\\c\ud83d\ude00 é", "e" : "" })",
      R"([0,-0,-0.0,-1,1E2,0.1,2.2250738585072011e-308,8.41e21,1e-400,5e-324])",
      R"([0.1,2.2250738585072011e-308,8.41e21,123456789.123456789123456789])",
      R"([9223372036854775807,9223372036854775808,18446744073709551615,-9223372036854775808])",
      R"([18446744073709551616])",
      R"([-9223372036854775809])",
      R"([1e999])",
      R"(["\ud83d"])",
      "[\"\xff\"]",
      "\xEF\xBB\xBF{\"a\":1}\r",
      R"({"a":1} // a comment)",
      R"({"a":1} {"a":2})",
      R"({"a":1,})",
      R"({"a":NaN})",
      R"({"a":[1,2)",
      std::string("{}\0{}", 5),
      R"({"a":12,"b":[true,null,"x"],"c":{"d":2.55}})",
      R"({"a":1,"b":[true,null,"x",[]],"c":{"d":2.5,"d":2.5}})",
      R"({"a": 1, "b": [true, null], "c": {"d": 2.5}})",
      R"({"c":{"d":2.5},"b":[true,null,"x"],"a":1})",
      R"({"a":1,"b":[true,null,"x"]x,"c":{"d":2.5}})",
      R"({"a":"\u0061","\u0061":2})",
      R"(["a\\","b\)",
      "[01]",
      "[1.]",
      "[.5]",
      "[1.e5]",
      "[-]",
      "[1,]",
      "[,1]",
      "[1 2]",
      "[truer]",
      "[\"a\tb\"]",
      "[1]",
      "12",
      "",
      nested(64),
      nested(65)};
  JsonLines reader;
  for (const std::string& line : lines) {
    Problems expected_problems;
    Value expected = parse_json(line, "", expected_problems).value_or(Value());
    if (!expected_problems.errors().empty()) expected = {};
    for (const std::string& before : lines) {
      Problems earlier_problems;
      reader.read(before, earlier_problems);
      Problems problems;
      EXPECT_EQ(to_json(reader.read(line, problems)), to_json(expected))
          << line << " after " << before;
      EXPECT_EQ(problems.errors().size(), expected_problems.errors().size()) << line;
    }
  }
}

// Only then are their parts' texts known.
TEST(Lines, OrdinaryOnesAreReadInParts) {
  JsonLines reader;
  for (const std::string part :
       {"1", "12", "1", "-0.5", "1e3", R"("é\n")", "[1, {}]", "[1]", "null"}) {
    Problems problems;
    reader.read(R"({"h": {"a": )" + part + R"(, "b": true}})", problems);
    EXPECT_THAT(reader.texts_within("h"), ElementsAre(part, "true"));
  }
}

TEST(Replies, WholeHoldingsAreReadOnlyWhereTheyDifferFromTheLast) {
  const GameInfo info;
  OpaqueIds ids(info);
  JsonLines replies;
  Listing listing;
  const auto read = [&](std::string_view line) {
    Problems problems;
    replies.read(line, problems);
    StepReply step;
    Events events;
    read_goods_reply(replies, {.holdings = true}, ids, step, events, listing);
    std::string told = step.whole_holdings ? "all:" : "changed:";
    for (const Holding& holding : step.holdings) told += holding.holder;
    return told;
  };
  EXPECT_EQ(read(R"({"holdings":{"a":[{"kind":"ore"}],"b":[{"kind":"ore"}]}})"), "all:ab");
  EXPECT_EQ(read(R"({"ledger":[],"holdings":{"a":[{"kind":"ore"}],"b":[]}})"), "changed:b");
  EXPECT_EQ(read(R"({"holdings":{"a":[{"kind":"ore"}],"b":[]}})"), "changed:");
  EXPECT_EQ(read(R"({"holdings":{"a":[{"kind":"ore"}],"c":[]}})"), "all:ac");
  EXPECT_EQ(read(R"({"holdings_changed":{"a":[]}})"), "changed:a");
  EXPECT_EQ(read(R"({"holdings":{"a":[{"kind":"ore"}],"c":[]}})"), "all:ac");
  EXPECT_EQ(read(R"({"holdings":{"a":[],"c":[]}} // Read as a whole.)"), "all:ac");
  EXPECT_EQ(read(R"({"holdings":{"a":[{"kind":"ore"}],"c":[]}})"), "all:ac");
  EXPECT_EQ(read(R"({"holdings":{"a":[{"kind":"ore"}]}})"), "all:a");
}

}  // namespace cairn::test
