// A game's process, which is sent lines and answers in lines. Its standard error is ours.
#pragma once

#include <cstdint>
#include <optional>

#include "harness/process/relay.hpp"
#include "harness/process/spin.hpp"
#include "recorder/io/pipe.hpp"

namespace cairn {

// How a game outside is reached.
struct Launch {
  std::string command{};
  std::optional<Address> address{};      // It connects there, and its standard streams are its own.
  std::shared_ptr<const Relay> relay{};  // Without a command.
  // If coverage is wanted: what it takes in beside the game's own files, as CAIRN_COVER has it.
  std::optional<std::string> cover{};

  bool is_given() const { return !command.empty() || address; }
};

class ChildProcess {
 public:
  // Runs the command with `sh -c`, in a process group of its own, which does not outlive this.
  explicit ChildProcess(const Launch& launch);
  ChildProcess(const ChildProcess&) = delete;
  ~ChildProcess();

  // Only queues the line: it is written while an answer is awaited, so neither side can block.
  void send(std::string_view line) {
    ++open_lines_;
    unsent_.append(line).push_back('\n');
  }
  // A reply, until the next call; the game's chatter goes to standard error. Throws SimFailure if
  // none will come, or none has within that time.
  std::string_view receive(std::optional<double> timeout_s = {});
  // The line that was received was chatter after all.
  void pass_over(std::string_view line);
  bool has_died() const { return has_hung_up_ || (status_ && !only_launched_); }

  // Hangs up, and waits while the game is at work on its exit, in which a coverage tool may write
  // its files. False if it stays.
  bool let_exit();
  // The same for each of this process's children that is known to exit.
  static void let_all_exit();

  // For a worker that only plays again what has been played: its children start without coverage.
  static void forgo_coverage();

  bool is_known_to_exit = false;
  bool has_a_core_of_its_own = false;

 private:
  std::string_view next_line(const std::optional<Deadline>& deadline);
  void await_its_call();
  void exchange();
  void see_whether_it_has_ended();
  bool has_ended(int options);
  [[noreturn]] void report_death();

  // We keep the reading end of its input too, so that a dead child raises no SIGPIPE.
  std::optional<Pipe> input_;
  kj::AutoCloseFd output_;  // Or its socket.
  kj::AutoCloseFd listener_;
  pid_t owner_;
  pid_t process_ = 0;          // Unless another has started it.
  std::optional<int> status_;  // Once the shell has ended.
  bool has_answered_ = false;
  bool has_hung_up_ = false;
  Spin spin_;
  bool only_launched_ = false;  // The shell ended well and at once, and left another to answer.
  std::optional<SignalCleanup> cleanup_;
  std::string unsent_;
  std::int64_t open_lines_ = 0;  // Sent, less those received.
  std::string received_;
  std::size_t taken_ = 0;  // Of `received_`.
};

}  // namespace cairn
