// Pipes to and from other processes.
#pragma once

#include <kj/io.h>

#include <string>

namespace cairn {

struct Pipe {
  Pipe();

  kj::AutoCloseFd reading;
  kj::AutoCloseFd writing;
};

bool can_read(int descriptor, int wait_ms);
// Appends what has come, waiting if nothing has. False at the end.
bool read_some(int descriptor, std::string& text);

// "signal 6 (Aborted)" or "exit code 3", for a status from `waitpid`.
std::string describe_exit(int status);

}  // namespace cairn
