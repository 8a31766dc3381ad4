#include "harness/cli/endings.hpp"

#include "harness/cli/flags.hpp"
#include "harness/cli/terminal.hpp"
#include "recorder/heartbeat.hpp"
#include "sim/core/json.hpp"
#include "sim/core/text.hpp"

namespace cairn::cli {

Exit ending_of(const LogReader& log) {
  if (log.ending().sound()) return Exit::ok;
  message(fmt::format("{}: {} {}; {} could be read", log.name(), name_of(log.ending().condition),
                      log.ending().reason, counted(log.ticks_read(), "tick")));
  return Exit::damaged;
}

void mention_divergence(const Playback& playback) {
  const auto& change = playback.comparison().loot_change();
  if (!change) return;
  message(fmt::format(
      "{}: diverged: from tick {} on, this is not the loot that was recorded; see `cairn replay`",
      playback.log().name(), change->tick));
}

Exit ending_of(const Playback& playback) {
  mention_divergence(playback);
  return worse(ending_of(playback.log()),
               playback.comparison().loot_change() ? Exit::finding : Exit::ok);
}

Exit supervised(const WorkerOptions& workers, const std::function<Exit()>& work,
                const std::function<void(const WorkerFailure&)>& after_failure) {
  const JobResult end = run_job(workers, [&](const SendMessage& send) {
    try {
      const Exit exit = work();
      flush_output();
      send(exit);
    } catch (const Error&) {
      send(report_exception());
    }
  });
  end.throw_error();
  if (!end.failure) return end.messages.at(0).as<Exit>();
  message("cairn: " + to_text(*end.failure));
  if (after_failure) after_failure(*end.failure);
  return Exit::finding;
}

Exit report_exception() {
  try {
    throw;
  } catch (const HelpShown&) {
    return Exit::ok;
  } catch (const HeaderDamage& damage) {
    message(fmt::format("cairn: {}", damage.what()));
    return Exit::damaged;
  } catch (const SimFailure& failure) {
    message(fmt::format("cairn: the sim crashed: {}", failure.what()));
    return Exit::finding;
  } catch (const std::bad_alloc&) {
    message("cairn: out of memory");
    return Exit::cannot;
  } catch (const std::exception& error) {
    message(fmt::format("cairn: {}", error.what()));
    return Exit::cannot;
  }
}

}  // namespace cairn::cli
