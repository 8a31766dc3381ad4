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
      "12",
      "",
      nested(64),
      nested(65)};
  for (const std::string& line : lines) {
    Problems expected_problems;
    Value expected = parse_json(line, "", expected_problems).value_or(Value());
    if (!expected_problems.errors().empty()) expected = {};
    for (const std::string& before : lines) {
      Value tree;
      Problems earlier_problems;
      read_line(before, tree, earlier_problems);
      Problems problems;
      read_line(line, tree, problems);
      EXPECT_EQ(to_json(tree), to_json(expected)) << line << " after " << before;
      EXPECT_EQ(problems.errors().size(), expected_problems.errors().size()) << line;
    }
  }
}

TEST(Replies, WholeHoldingsAreReadOnlyWhereTheyDifferFromTheLast) {
  const Value last = json(R"({"a":[{"kind":"ore"}],"b":[{"kind":"ore","count":2}]})");
  const auto read = [&](std::string_view holdings) {
    const GameInfo info;
    OpaqueIds ids(info);
    StepReply step;
    Events events;
    read_goods_reply(Object{{"holdings", json(holdings)}}, {.holdings = true}, ids, step, events,
                     last);
    return step;
  };
  const StepReply changed = read(R"({"a":[{"kind":"ore"}],"b":[]})");
  EXPECT_FALSE(changed.whole_holdings);
  ASSERT_EQ(changed.holdings.size(), 1);
  EXPECT_EQ(changed.holdings[0].holder, "b");
  const StepReply gone = read(R"({"a":[{"kind":"ore"}]})");
  EXPECT_TRUE(gone.whole_holdings);
  EXPECT_EQ(gone.holdings.size(), 1);
}

}  // namespace cairn::test
