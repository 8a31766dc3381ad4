// Joins the JSON reports of a campaign's shards into the report that one machine would have given.
#pragma once

#include "harness/fuzz/fuzz_report.hpp"
#include "harness/process/shard.hpp"
#include "harness/report/exit_code.hpp"

namespace cairn {

// The opening members of a report that can be merged. `parameters` are all that shards must share.
Value report_opening(std::string_view command, const Value& parameters, Shard shard);

// Adds a campaign's results to its opening, and last its `exit_code`.
Exit close_fuzz_report(Value& report, FuzzReport& results);

// Throws Error for a missing, repeated or foreign shard.
Value merge_reports(const std::vector<std::string>& paths);

}  // namespace cairn
