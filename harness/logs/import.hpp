// The text form into logs. No sim is run.
#pragma once

#include "harness/remote/games.hpp"
#include "recorder/io/output_file.hpp"

namespace cairn {

// What a header line leaves out comes from the game that it names, and from the command line.
Header complete_header(const Value& line, const std::string& place, Games& games,
                       const RunChoice& choice);

struct ImportedRun {
  std::string file;
  Seed seed = 0;
  Tick ticks = 0;
  std::string stop;
  CAIRN_FIELDS(file, seed, ticks, stop)
};

// One run, all or nothing.
ImportedRun import_run(const std::string& path, OutputFile& file, Games& games,
                       const RunChoice& choice);

}  // namespace cairn
