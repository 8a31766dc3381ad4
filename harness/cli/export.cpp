#include <filesystem>

#include "harness/cli/commands.hpp"
#include "harness/cli/endings.hpp"
#include "harness/cli/options.hpp"
#include "recorder/log/text_writer.hpp"

namespace cairn::cli {

Exit export_text(Flags& flags, const Kits& /*kits*/) {
  std::string path;
  bool json = false;
  flags.text("LOG", "", "The log; - is standard input", path);
  flags.require("LOG");
  OutputOptions output(flags, "FILE", /*required=*/false);
  flags.flag("--json", json, "Print JSON lines, as it does anyway");
  flags.parse();

  if (std::error_code ignored; std::filesystem::equivalent(path, output.path, ignored))
    fail("{}: the text would replace the log itself", output.path);
  LogReader log(path);
  OutputFile file(output.path.empty() ? "-" : output.path, output.overwrite());
  write_text_form(log, [&](std::string_view lines) { file.write(lines); });
  file.commit();
  return ending_of(log);
}

}  // namespace cairn::cli
