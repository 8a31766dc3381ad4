#include "harness/checks/restrike.hpp"

#include "harness/report/describe.hpp"
#include "sim/core/find.hpp"
#include "sim/core/game_info.hpp"

namespace cairn {
namespace {

constexpr std::int64_t most_calls_restruck = 256;
constexpr std::int64_t calls_in_a_worker = 8;

// With the fault at that place before and after each of those calls.
std::vector<Script> with_the_fault_moved(const Script& script, std::size_t place,
                                         std::int64_t first_call) {
  std::vector<Script> variants;
  for (std::int64_t call = first_call; call < first_call + calls_in_a_worker; ++call) {
    for (const std::int64_t after : {0, 1}) {
      Action& fault = variants.emplace_back(script).actions[place].action;
      fault = {0, fault.verb, {call, after}};
    }
  }
  return variants;
}

void restrike_at(std::size_t place, const Guard& guard, const LoadedGame& game,
                 const TestCase& test, const WorkerOptions& workers, TestResult& all) {
  bool has_more_calls = true;
  const auto take = [&](TestResult result) {
    if (const CheckResult* check = find_by(result.checks, &CheckResult::name, guard.check()))
      record(all.checks, *check);
    has_more_calls = !contains(result.rejected, place);
    if (!result.failure || result.failure->property != guard.cause.property) return true;
    all.failure = result.failure;
    if (const Script played = result.script(); place < played.actions.size())
      all.failure->notes.set("if moved", describe(played.actions[place].action, game.info().verbs));
    return false;
  };
  for (std::int64_t call = 1; call <= most_calls_restruck && has_more_calls && !all.failure;
       call += calls_in_a_worker) {
    const std::vector<Script> variants = with_the_fault_moved(test.script, place, call);
    const auto test_at = [&](std::size_t variant) {
      return scripted_test(game, test.start, variants[variant],
                           {.known = guard.past, .lists_rejections = true});
    };
    run_tests(variants.size(), test_at, workers, take);
  }
}

}  // namespace

std::optional<TestResult> restrike(const Guard& guard, const LoadedGame& game, const TestCase& test,
                                   const WorkerOptions& workers) {
  std::optional<TestResult> all;
  for (std::size_t place = 0; place < test.script.actions.size(); ++place) {
    const auto verb = fault_verb_of(test.script.actions[place].action, game.info().verbs);
    if (verb != FaultVerb::fail && verb != FaultVerb::hold) continue;
    restrike_at(place, guard, game, test, workers, all ? *all : all.emplace());
  }
  return all;
}

}  // namespace cairn
