#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/logs/log_diff.hpp"
#include "harness/report/describe.hpp"
#include "sim/core/find.hpp"
#include "sim/core/json.hpp"

namespace cairn::cli {
namespace {

void print_part(std::string_view part, const std::optional<FirstDifference>& difference,
                const GameInfo& info) {
  if (!difference) return print_line(fmt::format("{}: the same", part));
  print_line(
      fmt::format("{}: {}", part,
                  difference->tick ? "first different at " + describe_tick(*difference->tick, info)
                                   : "different"),
      Colour::red);
  print(to_text(difference->lines));
}

}  // namespace

Exit diff(Flags& flags, const Kits& /*kits*/) {
  std::string first_path;
  std::string second_path;
  bool json = false;
  flags.text("FIRST", "", "A log", first_path);
  flags.text("SECOND", "", "Another", second_path);
  flags.require("FIRST");
  flags.require("SECOND");
  declare_json(flags, json);
  flags.parse();

  LogReader first(first_path);
  LogReader second(second_path);
  const LogDiff found = diff_logs(first, second);
  const GameInfo& info = first.header().info;
  if (json) {
    print_json(to_value(found));
  } else {
    print_part("header", found.header, info);
    print_part("actions", found.actions, info);
    for (const auto& [part, difference] : {std::pair("loot", found.loot),
                                           {"rejections", found.rejections},
                                           {"state", found.state}}) {
      const CheckResult& check = *find_by(found.checks, &CheckResult::name, part);
      check.status == CheckStatus::skipped
          ? print_line(fmt::format("{}: skipped, as {} ({})", part, check.reason, check.remedy))
          : print_part(part, difference, info);
    }
  }
  const Exit first_ending = ending_of(first);
  return worse(found.same ? Exit::ok : Exit::finding, worse(first_ending, ending_of(second)));
}

}  // namespace cairn::cli
