// Users' text stays whole, and stays text.
#include "harness/report/junit.hpp"
#include "harness/report/lines.hpp"
#include "recorder/live/wire.hpp"
#include "tests/testing.hpp"

namespace cairn::test {
namespace {

using OddText = CommandTest;
using namespace std::string_literals;

TEST_F(OddText, AZeroByteSurvivesALog) {
  write("run.jsonl", R"({"cairn":1,"game":"cave","seed":"1","note":"a\u0000b"}
{"tick":0,"player":1,"do":"unequip","slot":"c\u0000d"}
{"tick":1,"stop":"e\u0000f"}
)");
  EXPECT_THAT(
      must("cairn import run.jsonl -o log && cairn export log").out,
      AllOf(HasSubstr(R"("a\u0000b")"), HasSubstr(R"("c\u0000d")"), HasSubstr(R"("e\u0000f")")));
}

TEST_F(OddText, AZeroByteSurvivesTheWireAndAnError) {
  const std::string bytes = wire::encode(wire::Act{"a\0b"s, {{"c\0d"s, "e\0f"s}}});
  const auto act =
      std::get<wire::Act>(wire::decode_client_message(bytes.substr(wire::length_bytes)));
  EXPECT_EQ(act.verb, "a\0b"s);
  EXPECT_EQ(Value(act.args), json(R"({"c\u0000d":"e\u0000f"})"));
  EXPECT_EQ(error_of([] { fail("{} is the cause", "a\0b"s); }), R"(a\x00b is the cause)");
}

TEST_F(OddText, MarksOfDirectionAndBrokenBytesAreNotPassedOn) {
  const std::string turned = json(R"("a\u202eb\u2066c\u2028d")").text();
  EXPECT_EQ(to_text(Lines{{turned, "é\x9B"}}), "  a\\u202eb\\u2066c\\u2028d é\uFFFD\n");
  EXPECT_EQ(to_json(turned), R"("a\u202eb\u2066c\u2028d")");
  EXPECT_EQ(to_json("5 €"), "\"5 €\"");
  EXPECT_TRUE(
      is_utf8(to_junit({{"\xE9", {{"\xE9", JUnitCase::Outcome::failure, "\xC3", "\xFF"}}}})));
}

TEST_F(OddText, AGameCannotForgeALineOfAReport) {
  record_pit();
  write("child", R"(faulty child | jq -c --unbuffered 'if .events then .broken =
      [{property: "a\n  next      forged", detail: "b\n  next      forged\u202e"}] else . end')");
  for (const char* command : {"replay pit.cairn", "fuzz --seed 1 --runs 1 --shrink-time 0"}) {
    EXPECT_THAT(exits(1, "cairn "s + command + " --exec 'sh child'"),
                AllOf(HasSubstr("forged\\u202e"), Not(HasSubstr("\n  next      forged"))));
  }
}

}  // namespace
}  // namespace cairn::test
