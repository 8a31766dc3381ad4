// How commands that read a log or run a sim come to their exit code.
#pragma once

#include "harness/process/workers.hpp"
#include "harness/replay/playback.hpp"
#include "harness/report/exit_code.hpp"
#include "recorder/log/reader.hpp"

namespace cairn::cli {

// Tells the user if the log, read to its end, was torn or damaged.
Exit ending_of(const LogReader& log);
// The same, and if its loot is not what today's sim gives.
Exit ending_of(const Playback& playback);

void mention_divergence(const Playback& playback);

// Does work that runs the sim in a worker. A crash or a hang is a finding.
Exit supervised(const WorkerOptions& workers, const std::function<Exit()>& work,
                const std::function<void(const WorkerFailure&)>& after_failure = {});

// Reports what a command has thrown. Call it while the exception is being handled.
Exit report_exception();

}  // namespace cairn::cli
