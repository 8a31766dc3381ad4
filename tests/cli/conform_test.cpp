#include "tests/testing.hpp"

namespace cairn::test {

namespace {

class Conform : public CommandTest {
 protected:
  static std::string of_quarry(std::string_view faults) {
    return fmt::format("cairn conform --timeout 0.5 --exec 'FAULT={} /usr/bin/python3 {}'", faults,
                       source_path("tests/faulty/quarry.py"));
  }
};

TEST_F(Conform, ASoundAdapterPassesAndHearsWhatElseItCouldOffer) {
  const Value report = must(of_quarry("") + " --json").json();
  for (const Value& check : report["checks"].list()) EXPECT_EQ(check["status"], "passed") << check;
  EXPECT_THAT(to_json(report["offered"]),
              AllOf(HasSubstr("\"save\""), HasSubstr("\"hash\""), Not(HasSubstr("\"holdings\""))));
  EXPECT_THAT(to_json(report["could_offer"]), HasSubstr("\"holdings\""));
  for (const char* game : {"cave", "mine"})
    exits(0, fmt::format("cairn conform --exec cairn-sim --game {}", game));
}

TEST_F(Conform, EachFaultFailsItsCheckWithTheRequestAndARemedy) {
  for (const auto& [fault, check] : {std::pair("takes_any_op", "framing"),
                                     {"two_crashes", "steps"},
                                     {"stuck", "steps"},
                                     {"reject_digs", "rejections"},
                                     {"keeps_choice", "fresh_runs"},
                                     {"forgets", "save_and_load"},
                                     {"suggest_digs", "suggest"}}) {
    const Outcome outcome = run(of_quarry(fault) + " --json");
    EXPECT_EQ(outcome.code, 1) << fault;
    const Value found = outcome.json()["faults"].list().at(0);
    EXPECT_EQ(found["check"], check) << fault;
    EXPECT_THAT(found["request"].text(), HasSubstr("\"op\""));
    EXPECT_THAT(found["remedy"].text(), Not(IsEmpty()));
  }
  exits(0, of_quarry("chatty"));
  EXPECT_THAT(exits(1, "cairn conform --exec 'echo hello'"), HasSubstr("hello: failed"));
  EXPECT_THAT(exits(1, "FAULT=goods_conserved cairn conform --game market --exec 'faulty child'"),
              HasSubstr("goods_conserved"));
}

TEST_F(Conform, ACrashOnAnOddValueIsNoFaultOfRepeatability) {
  EXPECT_THAT(
      exits(1, fmt::format("cairn conform --checks --exec 'FAULT=minus /usr/bin/python3 {}'",
                           source_path("tests/faulty/brewery.py"))),
      AllOf(HasSubstr("steps: failed"), HasSubstr("passed    repeatability"),
            Not(HasSubstr("cairn_adapter"))));
}

}  // namespace

}  // namespace cairn::test
