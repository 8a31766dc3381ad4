// What must not outlive this process, even when a signal ends it.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>

namespace cairn {

// Does its job when a fatal signal comes while it exists. The orderly way out is its owner's.
class SignalCleanup {
 public:
  static SignalCleanup remove_file(const std::string& path);
  static SignalCleanup remove_folder(const std::string& path);
  static SignalCleanup stop_process(pid_t process);
  static SignalCleanup kill_group(pid_t group);

  // For a process that is about to exit without running its destructors.
  static void do_all();

  SignalCleanup(SignalCleanup&& other) noexcept;
  ~SignalCleanup();

 private:
  explicit SignalCleanup(std::size_t slot) : slot_(slot) {}

  std::size_t slot_;
};

// For the start of `main`. Fatal signals that are ignored, as under nohup, stay so.
void install_signal_cleanup();

// While this exists, a first SIGINT or SIGTERM only sets a flag, so that work can be rounded off.
// More of them within a second count as one: `timeout` signals its child, and then the whole group.
class Interruption {
 public:
  Interruption();
  Interruption(const Interruption&) = delete;
  ~Interruption() { end(); }

  static bool asked();
  // Gives both signals back to the cleanup.
  static void end();
};

}  // namespace cairn
