// What most tests need.
#pragma once

#include <gmock/gmock.h>

#include "games/kits.hpp"
#include "sim/core/error.hpp"
#include "sim/core/json.hpp"
#include "tests/support/shell.hpp"

namespace cairn {

inline std::ostream& operator<<(std::ostream& out, const Value& value) {
  return out << to_json(value);
}

namespace test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline Value json(std::string_view text) { return parse_json(text, "a test's JSON"); }

// The message of the Error that it throws.
inline std::string error_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

inline std::string conformance_folder() {
  const char* const folder = std::getenv("CAIRN_CONFORMANCE_DIR");
  return folder != nullptr && std::filesystem::is_directory(std::string(folder) + "/vectors")
             ? folder
             : "";
}

// For the faulty game. Its dig of depth 7 is in tick 20.
constexpr std::string_view pit_script = R"({"tick":3,"player":1,"do":"dig","depth":2}
{"tick":9,"player":1,"do":"dig","depth":12}
{"tick":20,"player":1,"do":"dig","depth":7}
{"tick":30,"player":1,"do":"dig","depth":1})";

// For tests of whole commands.
class CommandTest : public testing::Test, public Shell {
 protected:
  // Checks the exit code, and gives all that it printed.
  std::string exits(int code, const std::string& command) const {
    const Outcome outcome = run(command);
    EXPECT_EQ(outcome.code, code) << command << '\n' << outcome.out.substr(0, 4'000) << outcome.err;
    return outcome.out + outcome.err;
  }

  Value first_result(const std::string& command) const {
    return run(command + " --json").json()["results"].list().at(0);
  }

  // A log of that script, recorded without a fault.
  void record_pit() const {
    write("pit.jsonl", pit_script);
    must("faulty record --seed 5 --script pit.jsonl -o pit.cairn");
  }
};

}  // namespace test
}  // namespace cairn
