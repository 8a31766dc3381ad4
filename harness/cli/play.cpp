#include <unistd.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/cli/terminal.hpp"
#include "harness/live/clients.hpp"
#include "sim/core/error.hpp"

namespace cairn::cli {

Exit play(Flags& flags, const Kits& kits) {
  ClientOptions options(flags);
  flags.parse();
  if (isatty(STDIN_FILENO) != 1 || isatty(STDOUT_FILENO) != 1)
    fail("play needs a terminal; `cairn bot` needs none");

  const Interruption interruption;
  print(play_in_terminal(options.setup(), kits) + '\n');
  return Exit::ok;
}

}  // namespace cairn::cli
