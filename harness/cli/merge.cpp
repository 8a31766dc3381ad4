#include "harness/shards/merge.hpp"

#include "harness/cli/commands.hpp"
#include "harness/cli/terminal.hpp"

namespace cairn::cli {

Exit merge(Flags& flags, const Kits& /*kits*/) {
  std::vector<std::string> paths;
  bool json = false;
  flags.many("REPORT", "", "The --json output of each shard of fuzz, replay or seeds", paths);
  flags.require("REPORT");
  flags.flag("--json", json, "Print JSON, as it does anyway");
  flags.parse();

  const Value merged = merge_reports(paths);
  print_json(merged);
  return static_cast<Exit>(merged["exit_code"].integer());
}

}  // namespace cairn::cli
