// The commands. Each declares its flags, parses them, calls the library and prints.
#pragma once

#include "harness/cli/flags.hpp"
#include "harness/kit.hpp"
#include "harness/report/exit_code.hpp"

namespace cairn::cli {

Exit record(Flags& flags, const Kits& kits);
Exit replay(Flags& flags, const Kits& kits);
Exit inspect(Flags& flags, const Kits& kits);
Exit events(Flags& flags, const Kits& kits);
Exit diff(Flags& flags, const Kits& kits);
Exit export_text(Flags& flags, const Kits& kits);
Exit import_text(Flags& flags, const Kits& kits);
Exit view(Flags& flags, const Kits& kits);

Exit find(Flags& flags, const Kits& kits);
Exit init(Flags& flags, const Kits& kits);
Exit conform(Flags& flags, const Kits& kits);
Exit fuzz(Flags& flags, const Kits& kits);
Exit economy(Flags& flags, const Kits& kits);
Exit accept(Flags& flags, const Kits& kits);
Exit shrink(Flags& flags, const Kits& kits);
Exit merge(Flags& flags, const Kits& kits);

Exit serve(Flags& flags, const Kits& kits);
Exit bot(Flags& flags, const Kits& kits);
Exit play(Flags& flags, const Kits& kits);
Exit parity(Flags& flags, const Kits& kits);

Exit check(Flags& flags, const Kits& kits);
Exit roll(Flags& flags, const Kits& kits);
Exit odds(Flags& flags, const Kits& kits);
Exit seeds(Flags& flags, const Kits& kits);

}  // namespace cairn::cli
