#include "harness/replay/determinism.hpp"

#include <bit>
#include <sstream>

#include "harness/replay/playback.hpp"
#include "harness/replay/trace.hpp"
#include "recorder/pulse.hpp"
#include "recorder/recording.hpp"
#include "sim/core/error.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"
#include "sim/core/pcg.hpp"
#include "sim/core/text.hpp"

namespace cairn {
namespace {

using Outcome = std::optional<Violation>;

// Leaves holes of every small size in a shuffled order, so that what is allocated next has other
// addresses, in another order, than in a first run.
std::vector<std::string> disturb_heap(Seed seed) {
  Pcg dice = Pcg::seeded(seed);
  std::vector<std::string> blocks;
  for (std::size_t i = 0; i < 2'048; ++i) blocks.emplace_back(16 + i % 32 * 16, ' ');
  for (std::size_t i = 0; i < blocks.size(); ++i) std::string().swap(dice.one_of(blocks));
  return blocks;
}

class Checks {
 public:
  Checks(const Subject& subject, const Start& start, const Script& script, const JobEnd& elsewhere)
      : subject_(subject),
        start_(start),
        script_(script),
        elsewhere_(elsewhere),
        first_(trace_of(subject.game(), start, script)) {}

  Outcome again() {
    Driver(subject_.game(), {start_.seed ^ 1U, start_.setup, start_.rules}).step({});
    return compare(script_, first_, "played again in the same process");
  }

  Outcome in_another_process() {
    elsewhere_.throw_error();
    if (elsewhere_.death)
      return Violation{"", "in another process, " + to_text(*elsewhere_.death),
                       elsewhere_.death->tick};
    return compare(script_, from_value<Trace>(elsewhere_.messages.at(0), "a worker's message"),
                   "played in another process");
  }

  // Hands the run on to a fresh one at the 1st, 2nd, 4th... tick with loot, and half way.
  Outcome restored() {
    std::size_t loot_ticks = 0;
    return compare(script_, first_, "restored from a snapshot", [&](Driver& driver) {
      const Tick ticks = driver.ticks();
      const bool due = (!driver.events().list().empty() && std::has_single_bit(++loot_ticks)) ||
                       ticks == script_.ticks / 2;
      const std::string snapshot = due && !cannot_save ? driver.keyframe() : "";
      cannot_save = cannot_save || (due && snapshot.empty());
      if (snapshot.empty()) return std::string();
      return hand_on(driver, parse_json(snapshot, "snapshot"));
    });
  }

  Outcome without_rejects() {
    Script accepted{{}, script_.ticks};
    for (std::size_t i = 0; i < script_.cues.size(); ++i) {
      if (!std::binary_search(first_.rejected.begin(), first_.rejected.end(), i))
        accepted.cues.push_back(script_.cues[i]);
    }
    return compare(accepted, first_, "played without its rejected actions");
  }

  Outcome through_a_log() {
    auto file = std::make_unique<std::stringstream>();
    Header header = make_header(subject_.info(), {}, start_.seed, start_.setup);
    header.info.rules = start_.rules;
    Recording recording(
        subject_.game(), header, [&](std::string_view frame) { *file << frame; }, Packing::fast);
    script_.each_tick([&](Tick /*tick*/, std::span<const Action> actions) {
      return recording.step(actions).answered;
    });
    recording.finish();

    LogReader log(std::move(file), "a log in memory");
    Playback playback(log, subject_);
    while (const TickRecord* tick = playback.next()) {
      std::string mismatch = first_.mismatch(playback.driver(), subject_.info());
      if (mismatch.empty() && playback.first_loot_change()) mismatch = "the recorded loot differs";
      if (!mismatch.empty())
        return Violation{"", "written to a log and read back, " + mismatch, tick->tick};
    }
    if (log.ending().sound() && log.ticks_read() == script_.ticks) return std::nullopt;
    return Violation{"", "written to a log and read back, it ends early",
                     std::max<Tick>(script_.ticks - 1, 0)};
  }

  bool cannot_save = false;

 private:
  std::string hand_on(Driver& driver, const Value& snapshot) const {
    const Tick ticks = driver.ticks();
    const auto hash = driver.hash();
    driver = Driver(subject_.game(), start_);
    try {
      driver.restore(snapshot, ticks);
    } catch (const Error& error) {
      return error.what();
    }
    // A game in another process gives its hash only with a step.
    if (!driver.hash() || driver.hash() == hash) return "";
    return "the state differs: " +
           join(state_differences(snapshot, driver.save(), subject_.info()), "; ");
  }

  Outcome compare(const Script& script, const Trace& trace, std::string_view how,
                  const std::function<std::string(Driver&)>& after_tick = {}) const {
    Driver driver(subject_.game(), start_);
    Outcome outcome;
    script.each_tick([&](Tick tick, std::span<const Action> actions) {
      driver.step(actions);
      std::string mismatch = trace.mismatch(driver, subject_.info());
      if (mismatch.empty() && after_tick) mismatch = after_tick(driver);
      if (!mismatch.empty()) outcome = {"", fmt::format("{}, {}", how, mismatch), tick};
      return !outcome;
    });
    return outcome;
  }

  const Subject& subject_;
  const Start& start_;
  const Script& script_;
  const JobEnd& elsewhere_;
  Trace first_;
};

struct NamedCheck {
  std::string_view property;
  Outcome (Checks::*run)();
};

constexpr std::array<NamedCheck, 5> all_checks{
    {{"same_again", &Checks::again},
     {"same_in_another_process", &Checks::in_another_process},
     {"same_after_restore", &Checks::restored},
     {"same_without_rejects", &Checks::without_rejects},
     {"same_through_a_log", &Checks::through_a_log}}};

}  // namespace

JobEnd play_elsewhere(const Subject& subject, const Start& start,
                      const std::function<Script()>& get_script, const Crew& crew) {
  return run_job(crew, [&](const Tell& tell) {
    const std::vector<std::string> ballast = disturb_heap(start.seed);
    tell(to_value(trace_of(subject.game(), start, get_script())));
  });
}

DeterminismResult check_determinism(const Subject& subject, const Start& start,
                                    const Script& script, const JobEnd& elsewhere,
                                    std::string_view sought) {
  Checks checks(subject, start, script, elsewhere);
  const NamedCheck* only = find_by(all_checks, &NamedCheck::property, sought);
  for (const NamedCheck& check : all_checks) {
    if (only != nullptr && only != &check) continue;
    if (Outcome outcome = (checks.*check.run)()) {
      outcome->property = check.property;
      return {outcome, checks.cannot_save};
    }
  }
  return {std::nullopt, checks.cannot_save};
}

}  // namespace cairn
