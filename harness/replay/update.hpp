// replay --update: records a log's actions again, with today's results.
#pragma once

#include "harness/replay/verify.hpp"
#include "recorder/log/reader.hpp"

namespace cairn {

// Given the log's report, replaces the file at one stroke, or tells in the report why not.
void update_log(Report& report, const std::string& path, const Subject& subject,
                const Verification& how, bool violated, const Ending& ending);

}  // namespace cairn
