#include <unistd.h>

#include "harness/cli/commands.hpp"
#include "harness/parity/bot_client.hpp"
#include "recorder/io/files.hpp"
#include "recorder/live/view_writer.hpp"
#include "sim/core/error.hpp"

namespace cairn::cli {

Exit play(Flags& flags, const Kits& kits) {
  ClientOptions options(flags);
  flags.parse();
  if (isatty(STDIN_FILENO) != 1 || isatty(STDOUT_FILENO) != 1)
    fail("play needs a terminal; `cairn bot` needs none");

  if (!options.views.empty()) make_folder(options.views);
  const Interruption interruption;
  Client client(options.address, options.token());
  std::optional<ViewWriter> view;
  if (!options.views.empty()) view.emplace(client, options.views);
  const std::string farewell = extras_for(client, kits).play_in_terminal(client);
  if (view) view->finish();
  print(farewell + '\n');
  return Exit::ok;
}

}  // namespace cairn::cli
